// What the library costs an application besides the arithmetic.
import { timingDevice, watchBuffers } from '../harness/gpu.js';
import { Random } from '../harness/random.js';
import { createEngine, type Engine } from '../src/index.js';
import { compileBareDispatch, compileBareRoundTrip, smallBuffers } from './bare-dispatch.js';
import { atMost, type Findings } from './findings.js';
import { checkedErrors, VALUE_AND_GRADIENT } from './rig.js';
import { timed, timeInTurn } from './timing.js';

const ROUNDS = 15;

async function withEngine<Result>(measure: (engine: Engine, device: GPUDevice) => Promise<Result>): Promise<Result> {
  const device = await timingDevice();
  const engine = await createEngine({ device });
  try {
    return await measure(engine, device);
  } finally {
    engine.destroy();
    device.destroy();
  }
}

interface Overhead {
  oursUs: number;
  bareUs: number;
}

/** The host time of a repeated `encode`, beside that of a bare bind group and dispatch. */
function measureEncode(): Promise<Overhead & { buffersCreated: number }> {
  return withEngine(async (engine, device) => {
    const repeats = 2000;
    const kernel = await engine.prepare({ parts: 4, parameter: 'eta', outputs: VALUE_AND_GRADIENT });
    const copy = await compileBareDispatch(device);
    const buffers = smallBuffers(device);
    const [eta, logNormalizerGradient, logNormalizer] = buffers;
    const ours = (pass: GPUComputePassEncoder): void =>
      kernel.encode(pass, { rows: 4, eta, logNormalizer, logNormalizerGradient });
    const timer = (record: (pass: GPUComputePassEncoder) => void) => async (): Promise<number> => {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      const ms = await timed(() => {
        for (let i = 0; i < repeats; i++) record(pass);
      });
      pass.end();
      device.queue.submit([encoder.finish()]);
      await device.queue.onSubmittedWorkDone();
      return ms;
    };
    await timer(ours)();
    const ledger = watchBuffers(device);
    const timings = await timeInTurn([timer(ours), timer((pass) => copy(pass, buffers))], ROUNDS);
    const [oursUs, bareUs] = timings.map(({ medianMs }) => (1000 * medianMs) / repeats);
    return { oursUs, bareUs, buffersCreated: ledger.created };
  });
}

/** A warm `evaluate` of one row, beside a bare upload, dispatch and readback. */
function measureRoundTrip(): Promise<Overhead> {
  return withEngine(async (engine, device) => {
    const repeats = 50;
    const eta = new Float32Array([0, 1, 2, 3]);
    const bare = await compileBareRoundTrip(device);
    const timer = (trip: () => Promise<unknown>) => (): Promise<number> =>
      timed(async () => {
        for (let i = 0; i < repeats; i++) await trip();
      });
    const timings = await timeInTurn(
      [timer(() => engine.evaluate({ parts: 4, eta }, VALUE_AND_GRADIENT)), timer(() => bare(eta))],
      ROUNDS,
    );
    const [oursUs, bareUs] = timings.map(({ medianMs }) => (1000 * medianMs) / repeats);
    return { oursUs, bareUs };
  });
}

interface LargeCall {
  peakGpuBytes: number;
  /** The longest wait between two ticks of a 1 ms timer, which no task of the thread can exceed. */
  longestPauseMs: number;
}

/** One `evaluate` of very many rows on a device with default limits, from a cold engine. */
function measureLargeCall(rows: number, parts: number): Promise<LargeCall> {
  return withEngine(async (engine, device) => {
    const batch = { parts, eta: new Random(1).floats(rows * parts, -6, 6) };
    const ledger = watchBuffers(device);
    let lastTick = performance.now();
    let longestPauseMs = 0;
    const tick = (): void => {
      longestPauseMs = Math.max(longestPauseMs, performance.now() - lastTick);
      lastTick = performance.now();
    };
    const ticker = setInterval(tick, 1);
    const results = await engine.evaluate(batch, VALUE_AND_GRADIENT).finally(() => clearInterval(ticker));
    tick();
    checkedErrors(batch, results, rows);
    return { peakGpuBytes: ledger.peakBytes, longestPauseMs };
  });
}

export async function measureOverheads(): Promise<Findings> {
  // First, so that its pauses are not those of collecting the other cases' garbage.
  const { longestPauseMs } = await measureLargeCall(10_000_000, 10);
  const [encode, roundTrip] = [await measureEncode(), await measureRoundTrip()];
  const { peakGpuBytes } = await measureLargeCall(20_000_000, 10);
  const table = 'Microseconds';
  return {
    figures: Object.entries({ 'Repeated encode, on the host': encode, 'Warm evaluate of one row': roundTrip }).flatMap(
      ([row, { oursUs, bareUs }]) => [
        { table, row, column: 'Ours', value: oursUs },
        { table, row, column: 'Bare', value: bareUs },
      ],
    ),
    checks: [
      atMost('Repeated encode: times the host time of a bare dispatch', encode.oursUs / encode.bareUs, 3),
      atMost('Repeated encode: buffers created', encode.buffersCreated, 0),
      atMost('Warm evaluate of one row: times a bare round trip', roundTrip.oursUs / roundTrip.bareUs, 1.5),
      atMost('20 million rows at K = 10: peak MiB of GPU buffers', peakGpuBytes / 2 ** 20, 256),
      atMost('10 million rows at K = 10: longest pause of the thread, ms', longestPauseMs, 50),
    ],
  };
}
