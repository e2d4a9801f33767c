import { scaledError } from '../harness/errors.js';
import { Random } from '../harness/random.js';
import { type AdapterSummary, createEngine, type Engine, evaluateSync, type FloatArray } from '../src/index.js';

export interface Timed {
  seconds: number;
  /** From the reference, over max(1, |log-likelihood|). */
  largestDifference: number;
}

export interface Comparison {
  adapter: AdapterSummary;
  gpu: Timed;
  cpu: Timed;
  referenceSeconds: number;
}

/** Scores one composition under each of so many λ vectors: on the GPU, on all cores in float32, and by the reference. */
export async function compareBackends(rows: number, parts: number): Promise<Comparison> {
  const random = new Random(1);
  const batch = { parts, lambda: random.floats(rows * parts, 0, 1), x: random.compositions(rows, parts) };
  const start = performance.now();
  const reference = evaluateSync(batch, ['logLikelihood']).logLikelihood;
  const referenceSeconds = (performance.now() - start) / 1000;

  const time = async (engine: Engine<FloatArray>): Promise<Timed> => {
    // The first call compiles the kernel, and starts the workers.
    await engine.evaluate(batch, ['logLikelihood']);
    const begun = performance.now();
    const { logLikelihood } = await engine.evaluate(batch, ['logLikelihood']);
    const seconds = (performance.now() - begun) / 1000;
    engine.destroy();
    const differenceAt = (exact: number, row: number): number =>
      scaledError(logLikelihood[row], exact, Math.max(1, Math.abs(exact)), 'float32');
    return {
      seconds,
      largestDifference: reference.reduce((most, exact, row) => Math.max(most, differenceAt(exact, row)), 0),
    };
  };
  const onGpu = await createEngine({ backend: 'webgpu' });
  const adapter = onGpu.adapter as AdapterSummary;
  const gpu = await time(onGpu);
  const cpu = await time(await createEngine({ backend: 'cpu', precision: 'float32' }));
  return { adapter, gpu, cpu, referenceSeconds };
}
