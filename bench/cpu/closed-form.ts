// Value plus gradient on the CPU, beside the closed form on wasm.
import { Random } from '../../harness/random.js';
import { atLeast, type Findings, type Settings } from '../findings.js';
import { tuneWasmPeers } from '../peers.js';
import { type Contender, race } from '../race.js';
import { checkedErrors, mostValues, rowsFor, VALUE_AND_GRADIENT } from '../rig.js';
import { hostTimer } from '../timing.js';
import { BASELINE, FLOAT32, FLOAT64, openEntrants } from './contenders.js';

/** The least multiples of the fastest closed form's rate, at each of TARGET_PARTS. */
const TARGETS = { [FLOAT32]: [2.5, 6, 20, 70], [FLOAT64]: [0.6, 1.7, 6, 22] };
const TARGET_PARTS = [3, 10, 32, 100];

/** On a straight line between the nearest two, with both axes logarithmic. */
function targetAt(parts: number, targets: number[]): number {
  const below = Math.max(
    0,
    TARGET_PARTS.slice(0, -1).findLastIndex((listed) => listed <= parts),
  );
  const along = Math.log(parts / TARGET_PARTS[below]) / Math.log(TARGET_PARTS[below + 1] / TARGET_PARTS[below]);
  return Number((targets[below] * (targets[below + 1] / targets[below]) ** along).toPrecision(2));
}

export async function measureAgainstClosedForm(settings: Settings): Promise<Findings> {
  const { values, sampleMs, rounds } = settings;
  const logits = new Random(1).floats(mostValues(values, settings.parts), -6, 6);
  const peers = await tuneWasmPeers(settings, logits);
  const alone = (await openEntrants(1)).filter(({ name }) => name !== BASELINE);
  const entrants = [...(await openEntrants()), ...alone.map((own) => ({ ...own, name: `${own.name}, one thread` }))];
  const wideLogits = Float64Array.from(logits);
  const contenders: Contender[] = [];
  for (const parts of settings.parts) {
    for (const { name, engine, Values } of entrants) {
      // The slow ones get less to do.
      const rows = rowsFor(name === BASELINE ? values / 8 : values, parts);
      const batch = { parts, eta: (Values === Float32Array ? logits : wideLogits).subarray(0, rows * parts) };
      const compute = () => engine.evaluate(batch, VALUE_AND_GRADIENT);
      const into = await compute();
      checkedErrors(batch, into, rows);
      contenders.push({ name, column: parts, rows, time: hostTimer(compute, sampleMs) });
      if (name !== FLOAT32) continue;
      const reuse = () => engine.evaluate(batch, VALUE_AND_GRADIENT, { into });
      contenders.push({ name: `${name}, into given arrays`, column: parts, rows, time: hostTimer(reuse, sampleMs) });
    }
    for (const { name, rows, compute } of peers.filter((peer) => peer.parts === parts)) {
      contenders.push({ name, column: parts, rows, time: hostTimer(compute, sampleMs) });
    }
  }
  const { figures, rateOf } = await race('Value plus gradient, million rows a second', contenders, rounds);
  const checks = settings.parts.flatMap((parts) => {
    const fastest = Math.max(...peers.map(({ name }) => rateOf(name, parts)));
    return Object.entries(TARGETS).map(([name, targets]) =>
      atLeast(`${name} ÷ the fastest closed form`, rateOf(name, parts) / fastest, targetAt(parts, targets), parts),
    );
  });
  return {
    figures: figures.map((figure) => ({ ...figure, value: figure.value / 1e6 })),
    checks,
    notes: peers.map(({ name, parts, rows, formulation }) => `${name}, K = ${parts}: ${rows} rows, ${formulation}.`),
  };
}
