// Whether the cost depends on the logits, or on their being given as weights.
import { type Batch, evaluateSync, type ParameterName } from '../src/index.js';
import { atMost, type Findings } from './findings.js';
import { EASY_FAMILIES, FAMILIES, logitsOf, PLAIN } from './logit-families.js';
import { type Contender, perElement, race } from './race.js';
import {
  CPU_VALUES,
  checkedErrors,
  mostValues,
  type Rig,
  rowBuffers,
  rowsFor,
  VALUE_AND_GRADIENT,
  valueAndGradientKernel,
} from './rig.js';
import { hostTimer } from './timing.js';

const LAMBDA = `lambda, ${PLAIN}`;
const BACKENDS = ['Kernel', 'CPU'];

export async function measureLogits(rig: Rig): Promise<Findings> {
  const findings: Findings = { figures: [], checks: [] };
  const names = [...Object.keys(FAMILIES), LAMBDA];
  const room = new Float32Array(mostValues(rig.comparedValues, rig.parts));
  const [, ...outputs] = rowBuffers(rig, room, Math.min(...rig.parts));
  const sources = names.map(() => rig.buffer(room.length));
  for (const parts of rig.parts) {
    const [rows, cpuRows] = [rig.comparedValues, Math.min(rig.comparedValues, CPU_VALUES)].map((most) =>
      rowsFor(most, parts),
    );
    const contenders: Contender[][] = [[], []];
    for (const [i, name] of names.entries()) {
      const parameter: ParameterName = name === LAMBDA ? 'lambda' : 'eta';
      const given =
        name === LAMBDA ? (await logitsOf(PLAIN, rows, parts)).map(Math.exp) : await logitsOf(name, rows, parts);
      const batchOf = (count: number) => ({ parts, [parameter]: given.subarray(0, count * parts) }) as unknown as Batch;
      rig.device.queue.writeBuffer(sources[i], 0, given);
      const kernel = await valueAndGradientKernel(rig, parts, parameter, rows, [sources[i], ...outputs]);
      checkedErrors(batchOf(rows), await kernel.results(), rows);
      const onCpu = hostTimer(() => evaluateSync(batchOf(cpuRows), VALUE_AND_GRADIENT), rig.sampleMs);
      contenders[0].push({ name, column: parts, rows, time: kernel.time });
      contenders[1].push({ name, column: parts, rows: cpuRows, time: onCpu });
    }
    for (const [i, backend] of BACKENDS.entries()) {
      const { figures, rateOf } = await race(`${backend}, ns an element`, contenders[i], rig.rounds);
      const ratesOf = (families: object): number[] => Object.keys(families).map((name) => rateOf(name, parts));
      const dearest = Math.max(...ratesOf(EASY_FAMILIES)) / Math.min(...ratesOf(FAMILIES));
      findings.figures.push(...perElement(figures));
      findings.checks.push(
        atMost(`${backend}: cost of the dearest logits ÷ easy ones`, dearest, 1.5, parts),
        atMost(`${backend}: cost of lambda ÷ eta`, rateOf(PLAIN, parts) / rateOf(LAMBDA, parts), 1.25, parts),
      );
    }
  }
  return findings;
}
