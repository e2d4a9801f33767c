// Value plus gradient at every K, beside the copy kernel and the closed form.
import type { Errors } from '../harness/errors.js';
import { Random } from '../harness/random.js';
import { evaluateSync } from '../src/index.js';
import { fastestCopyKernel } from './copy-kernel.js';
import { atLeast, atMost, type Check, type Figure, type Findings } from './findings.js';
import { AUTOMATIC_ON_WEBGPU, JAX_ON_WASM, JAX_ON_WEBGPU, type TunedPeer, tunePeers } from './peers.js';
import { type Contender, perElement, type Race, race } from './race.js';
import {
  CPU_VALUES,
  checkedErrors,
  errorsOf,
  mostValues,
  type Rig,
  rowBuffers,
  rowsFor,
  VALUE_AND_GRADIENT,
  valueAndGradientKernel,
} from './rig.js';
import { hostTimer } from './timing.js';

const ARRAYS = 'GPU, arrays in to arrays out';
const KERNEL = 'GPU, kernel alone';
const COPY = 'Copy kernel, same bytes';
const CPU = 'CPU reference, float64';

/** The least multiples of the closed form's rates, by K. */
const TARGETS: Record<number, { automatic: number; sameAdapter: number; fastest: number; cpu: number }> = {
  3: { automatic: 3, sameAdapter: 5, fastest: 1.5, cpu: 0.3 },
  10: { automatic: 10, sameAdapter: 20, fastest: 4, cpu: 1 },
  32: { automatic: 25, sameAdapter: 60, fastest: 10, cpu: 2 },
  100: { automatic: 25, sameAdapter: 150, fastest: 30, cpu: 5 },
};

/** On a hardware GPU, kernels should reach this share of the copy kernel's rate, up to so many parts. */
const COPY_TARGET = { share: 0.5, parts: 1000 };

/** From so many parts on, an element should cost at most so many times its least. */
const CLIFF_TARGET = { parts: 8, times: 2 };

function peerChecks({ rateOf }: Race, peers: TunedPeer[], parts: number): Check[] {
  const { automatic, sameAdapter, fastest, cpu } = TARGETS[parts];
  const over = (name: string, ...others: string[]): number =>
    rateOf(name, parts) / Math.max(...others.map((other) => rateOf(other, parts)));
  return [
    atLeast('Arrays ÷ jax-js on WebGPU, automatic gradient', over(ARRAYS, AUTOMATIC_ON_WEBGPU), automatic, parts),
    atLeast('Arrays ÷ jax-js on WebGPU', over(ARRAYS, AUTOMATIC_ON_WEBGPU, JAX_ON_WEBGPU), sameAdapter, parts),
    atLeast('Arrays ÷ the fastest closed form', over(ARRAYS, ...peers.map(({ name }) => name)), fastest, parts),
    atLeast('CPU ÷ jax-js on wasm', over(CPU, JAX_ON_WASM), cpu, parts),
  ];
}

function cliffChecks(costs: Figure[]): Check[] {
  return Object.entries({ arrays: ARRAYS, kernel: KERNEL, CPU }).flatMap(([label, name]) => {
    const own = costs.filter(({ row, column }) => row === name && Number(column) >= CLIFF_TARGET.parts);
    const least = Math.min(...own.map(({ value }) => value));
    const check = ({ value, column }: Figure): Check =>
      atMost(`Cost of an element ÷ its least, ${label}`, value / least, CLIFF_TARGET.times, Number(column));
    return own.length > 1 ? own.map(check) : [];
  });
}

function errorFigures(name: string, column: number, errors: Errors): Figure[] {
  const cell = { table: 'Worst error', column, isError: true };
  return [
    { ...cell, row: `${name}: log Z`, value: errors.logNormalizer as number },
    { ...cell, row: `${name}: gradient`, value: errors.logNormalizerGradient as number },
  ];
}

export async function measureThroughput(rig: Rig): Promise<Findings> {
  const { engine, values, sampleMs } = rig;
  const eta = new Random(1).floats(mostValues(values, rig.parts), -6, 6);
  const batchOf = (rows: number, parts: number) => ({ parts, eta: eta.subarray(0, rows * parts) });
  const buffers = rowBuffers(rig, eta, Math.min(...rig.parts));
  const { copy, figures: copyVariants } = await fastestCopyKernel(rig, 'Copy', values);
  const peerParts = rig.parts.filter((parts) => parts in TARGETS);
  const peers = await tunePeers({ ...rig, parts: peerParts }, eta, !engine.adapter?.software);

  const contenders: Contender[] = [];
  const errors: Figure[] = [];
  for (const parts of rig.parts) {
    const [rows, cpuRows] = [values, Math.min(values, CPU_VALUES)].map((most) => rowsFor(most, parts));
    const batch = batchOf(rows, parts);
    const kernel = await valueAndGradientKernel(rig, parts, 'eta', rows, buffers);
    const onGpu = () => engine.evaluate(batch, VALUE_AND_GRADIENT);
    const onCpu = () => evaluateSync(batchOf(cpuRows, parts), VALUE_AND_GRADIENT);
    contenders.push(
      { name: ARRAYS, column: parts, rows, time: hostTimer(onGpu, sampleMs) },
      { name: KERNEL, column: parts, rows, time: kernel.time },
      { name: COPY, column: parts, rows, time: rig.passTimer(copy(buffers, rows, parts)) },
      { name: CPU, column: parts, rows: cpuRows, time: hostTimer(onCpu, sampleMs) },
    );
    checkedErrors(batch, await kernel.results(), rows);
    errors.push(...errorFigures('GPU', parts, checkedErrors(batch, await onGpu(), rows)));
    for (const { name, rows, compute } of peers.filter((peer) => peer.parts === parts)) {
      contenders.push({ name, column: parts, rows, time: hostTimer(compute, sampleMs) });
      if (name !== AUTOMATIC_ON_WEBGPU) continue;
      errors.push(...errorFigures('Closed form', parts, errorsOf(batchOf(rows, parts), await compute(), rows)));
    }
  }

  const rates = await race('Value plus gradient, million rows a second', contenders, rig.rounds);
  const ours = rates.figures.filter(({ row }) => [ARRAYS, KERNEL, COPY, CPU].includes(row));
  const costs = perElement(ours, 'Value plus gradient, ns an element');
  const copyChecks = rig.parts
    .filter((parts) => parts <= COPY_TARGET.parts && !engine.adapter?.software)
    .map((parts) =>
      atLeast(
        'Kernel ÷ copy kernel',
        rates.rateOf(KERNEL, parts) / rates.rateOf(COPY, parts),
        COPY_TARGET.share,
        parts,
      ),
    );
  const choices = (name: string): string =>
    `${name}: ${peers.flatMap((peer) => (peer.name === name ? `${peer.rows} rows, ${peer.formulation}` : [])).join('; ')}.`;
  return {
    figures: [
      ...rates.figures
        .filter(({ column }) => column in TARGETS)
        .map((figure) => ({ ...figure, value: figure.value / 1e6 })),
      ...costs,
      ...errors,
      ...copyVariants,
    ],
    checks: [...peerParts.flatMap((parts) => peerChecks(rates, peers, parts)), ...copyChecks, ...cliffChecks(costs)],
    notes: [
      `A batch has about ${values.toLocaleString('en-US')} logits.`,
      ...[...new Set(peers.map(({ name }) => name))].map(choices),
    ],
  };
}
