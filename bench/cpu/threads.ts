// Value plus gradient by the number of threads.
import { Random } from '../../harness/random.js';
import { createEngine } from '../../src/index.js';
import type { Figure, Findings, Settings } from '../findings.js';
import { type Contender, race } from '../race.js';
import { checkedErrors, mostValues, rowsFor, VALUE_AND_GRADIENT } from '../rig.js';
import { hostTimer } from '../timing.js';

const CASES = [
  { precision: 'float32', Values: Float32Array, reusesArrays: false },
  { precision: 'float32', Values: Float32Array, reusesArrays: true },
  { precision: 'float64', Values: Float64Array, reusesArrays: false },
] as const;

/** Long enough for all the workers to start. */
const WARM_UP_MS = 500;

/** 1, 2, 4 and so on, and then all the cores. */
function threadCounts(): number[] {
  const cores = navigator.hardwareConcurrency;
  return Array.from({ length: Math.ceil(Math.log2(cores)) + 1 }, (_, power) => Math.min(2 ** power, cores));
}

export async function measureThreads({ parts: allParts, values, rounds, sampleMs }: Settings): Promise<Findings> {
  const logits = new Random(1).floats(mostValues(values, allParts), -6, 6);
  const figures: Figure[] = [];
  for (const { precision, Values, reusesArrays } of CASES) {
    const eta = new Values(logits);
    const table = `${precision}, into ${reusesArrays ? 'given' : 'new'} arrays, million rows a second`;
    for (const parts of allParts) {
      const rows = rowsFor(values, parts);
      const batch = { parts, eta: eta.subarray(0, rows * parts) };
      const contenders: Contender[] = [];
      for (const threads of threadCounts()) {
        const engine = await createEngine({ backend: 'cpu', precision, threads });
        const results = await engine.evaluate(batch, VALUE_AND_GRADIENT);
        checkedErrors(batch, results, rows);
        const compute = () => engine.evaluate(batch, VALUE_AND_GRADIENT, reusesArrays ? { into: results } : {});
        const name = threads === 1 ? '1 thread' : `${threads} threads`;
        contenders.push({ name, column: parts, rows, time: hostTimer(compute, sampleMs) });
        if (threads === navigator.hardwareConcurrency) await hostTimer(compute, WARM_UP_MS)();
      }
      figures.push(...(await race(table, contenders, rounds)).figures);
    }
  }
  return { figures: figures.map((figure) => ({ ...figure, value: figure.value / 1e6 })), checks: [] };
}
