// The size of batch from which this machine's GPU beats its CPU, arrays in to arrays out.
import { Random } from '../../harness/random.js';
import { createEngine } from '../../src/index.js';
import type { Findings, Settings } from '../findings.js';
import { type Contender, race } from '../race.js';
import { adapterLine } from '../report.js';
import { rowsFor, VALUE_AND_GRADIENT } from '../rig.js';
import { hostTimer } from '../timing.js';

const PARTS = 10;
const FEWEST_VALUES = 2 ** 10;

export async function measureCrossover({ values, rounds, sampleMs }: Settings): Promise<Findings> {
  const engines = {
    GPU: await createEngine({ backend: 'webgpu' }),
    CPU: await createEngine({ backend: 'cpu', precision: 'float32' }),
  };
  const eta = new Random(1).floats(values, -6, 6);
  const sizes: string[] = [];
  const contenders: Contender[] = [];
  for (let size = FEWEST_VALUES; size <= values; size *= 4) {
    const rows = rowsFor(size, PARTS);
    const column = sizes[sizes.push(size.toLocaleString('en-US')) - 1];
    const batch = { parts: PARTS, eta: eta.subarray(0, rows * PARTS) };
    for (const [name, engine] of Object.entries(engines)) {
      contenders.push({
        name,
        column,
        rows,
        time: hostTimer(() => engine.evaluate(batch, VALUE_AND_GRADIENT), sampleMs),
      });
    }
  }
  const { figures, rateOf } = await race(
    `Million rows a second at K = ${PARTS}, by logits in a batch`,
    contenders,
    rounds,
  );
  const firstWin = sizes[sizes.findLastIndex((size) => rateOf('CPU', size) >= rateOf('GPU', size)) + 1];
  const adapter = engines.GPU.adapter;
  engines.GPU.destroy();
  return {
    figures: figures.map((figure) => ({ ...figure, value: figure.value / 1e6 })),
    checks: [],
    notes: [
      ...(adapter ? [adapterLine(adapter)] : []),
      firstWin
        ? `The GPU wins from ${firstWin} logits a batch.`
        : `The GPU does not win at ${sizes.at(-1)} logits a batch.`,
    ],
  };
}
