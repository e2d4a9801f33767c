// The time of one call for a few rows, where the overheads count.
import { Random } from '../harness/random.js';
import { evaluateSync } from '../src/index.js';
import type { Findings } from './findings.js';
import { type Contender, race } from './race.js';
import { type Rig, VALUE_AND_GRADIENT } from './rig.js';
import { hostTimer } from './timing.js';

const BATCHES = { 'one row': 1, '1,000 rows': 1000 };

export async function measureSmallBatches({
  engine,
  parts: allParts,
  values,
  rounds,
  sampleMs,
}: Rig): Promise<Findings> {
  const contenders: Contender[] = [];
  for (const [label, rows] of Object.entries(BATCHES)) {
    // More values than these are a large batch.
    for (const parts of allParts.filter((parts) => rows * parts <= values)) {
      const batch = { parts, eta: new Random(parts).floats(rows * parts, -6, 6) };
      const calls = {
        GPU: () => engine.evaluate(batch, VALUE_AND_GRADIENT),
        CPU: () => evaluateSync(batch, VALUE_AND_GRADIENT),
      };
      for (const [backend, call] of Object.entries(calls)) {
        contenders.push({ name: `${backend}, ${label}`, column: parts, rows: 1, time: hostTimer(call, sampleMs / 2) });
      }
    }
  }
  const { figures } = await race('Value plus gradient, ms a call', contenders, rounds);
  return { figures: figures.map((figure) => ({ ...figure, value: 1000 / figure.value })), checks: [] };
}
