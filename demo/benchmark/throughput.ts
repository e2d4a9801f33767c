import type { Engine, FloatArray } from 'continuous-categorical';
import { dispatchTimer, hostTimer, timeInTurn } from '../../bench/timing.js';
import { Random } from '../../harness/random.js';
import type { Rival } from './rivals.js';
import type { Contender, Engines, Rate } from './types.js';

export const THROUGHPUT_PARTS = [3, 10, 32, 100, 1000, 50_000];

const OUTPUTS = ['logNormalizer', 'logNormalizerGradient'] as const;
const ROUNDS = 3;

/** Logits in a batch: enough to fill a GPU, and few enough for a CPU to take a fraction of a second. */
const VALUES = { hardware: 2 ** 23, software: 2 ** 20, cpu: 2 ** 21 };
/** A call that is shorter is repeated, as some browsers' clocks count whole milliseconds. */
const SHORTEST_MS = 40;

interface Entry {
  contender: Contender;
  form?: string;
  rows: number;
  /** Gives the milliseconds for `rows` rows. */
  time(): Promise<number>;
  free?(): void;
}

function arraysEntry(
  contender: Contender,
  parts: number,
  values: number,
  compute: (eta: Float32Array<ArrayBuffer>) => unknown,
): Entry {
  const rows = Math.ceil(values / parts);
  const eta = new Random(parts).floats(rows * parts, -6, 6);
  return { contender, rows, time: hostTimer(() => compute(eta), SHORTEST_MS) };
}

async function kernelEntry(engine: Engine, device: GPUDevice, parts: number, values: number): Promise<Entry> {
  const rows = Math.ceil(values / parts);
  const kernel = await engine.prepare({ parts, parameter: 'eta', outputs: OUTPUTS });
  const buffers = [rows * parts, rows, rows * parts].map((floats) =>
    device.createBuffer({
      label: 'benchmark',
      size: 4 * floats,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
    }),
  );
  const [eta, logNormalizer, logNormalizerGradient] = buffers;
  device.queue.writeBuffer(eta, 0, new Random(parts).floats(rows * parts, -6, 6));
  return {
    contender: 'kernel',
    rows,
    time: dispatchTimer(device, (pass) => kernel.encode(pass, { rows, eta, logNormalizer, logNormalizerGradient })),
    free() {
      for (const buffer of buffers) buffer.destroy();
    },
  };
}

/** Times log Z plus its gradient, for logits uniform in ±6, by each contender that there is. */
export async function measureRates(parts: number, engines: Engines, rivals: Rival[]): Promise<Rate[]> {
  const { gpu } = engines;
  const kind = gpu?.adapter?.software ? 'software' : 'hardware';
  const entryOf = (contender: Contender, engine: Engine<FloatArray>, values: number): Entry =>
    arraysEntry(contender, parts, values, (eta) => engine.evaluate({ parts, eta }, OUTPUTS));
  const entries = (['cpuFloat32', 'cpuFloat64'] as const).map((name) => entryOf(name, engines[name], VALUES.cpu));
  if (gpu?.device) {
    entries.push(entryOf('arrays', gpu, VALUES[kind]), await kernelEntry(gpu, gpu.device, parts, VALUES[kind]));
  }
  for (const { contender, form, pairs, compute } of rivals.filter(({ mostParts }) => parts <= mostParts)) {
    const size = contender === 'closedFormGpu' ? kind : 'software';
    const values = Math.min(VALUES[size], pairs[size] / parts);
    entries.push({ ...arraysEntry(contender, parts, values, (eta) => compute(eta, parts)), form });
  }
  const timings = await timeInTurn(
    entries.map(({ time }) => time),
    ROUNDS,
  );
  for (const { free } of entries) free?.();
  return entries.map(({ contender, form, rows }, i) => {
    const { medianMs, spread } = timings[i];
    return { contender, form, parts, rows, rowsPerSecond: (1000 * rows) / medianMs, spread };
  });
}
