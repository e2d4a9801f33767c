import type { ResultArrays } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { Run, type RunOptions } from '../batch/run.js';
import type { CloseOption, Distributions, MethodOptions, NumberArray, Precision, ResultArray } from '../batch/types.js';
import { openSession } from '../cpu/session.js';
import { divergenceTwin, evaluateTwin, inverseTwin, mixtureTwin, type Twin } from '../cpu/twins.js';
import { type Batch, type BatchOutput, batchJob, type EvaluateOptions, type Results } from '../operations/batch.js';
import { divergenceJob } from '../operations/divergence.js';
import { EVALUATION } from '../operations/evaluate.js';
import { inverseJob } from '../operations/inverse.js';
import { MIXING } from '../operations/mixture.js';
import { ARRAY_TYPES, checkPrecision } from './precision.js';

/** Without their shaders, which a bundle then leaves out. */
const OPERATIONS = [
  { description: EVALUATION, cpu: evaluateTwin },
  { description: MIXING, cpu: mixtureTwin },
];

function runSync(job: Job, twin: Twin, precision: Precision, options: RunOptions): ResultArrays {
  const run = new Run(job, options, ARRAY_TYPES[precision]);
  const { plan, instance, chunkValues } = openSession(job, twin, precision);
  for (const chunk of run.chunks(chunkValues)) {
    instance().run(plan, chunk);
    run.accept(chunk);
  }
  return run.finish();
}

/** What an operation's kernels are checked against. */
export function referenceFor({ cpu }: { cpu: Twin }): (job: Job) => ResultArrays {
  return (job) => runSync(job, cpu, 'float64', {});
}

/** `engine.evaluate` on the calling thread, without the promise. By default it is the float64 reference. */
export function evaluateSync<const Name extends BatchOutput>(
  batch: Batch,
  outputs: readonly Name[],
  options: EvaluateOptions<NoInfer<Name>, Float32Array> & { precision: 'float32' },
): Results<Name, Float32Array>;
export function evaluateSync<const Name extends BatchOutput>(
  batch: Batch,
  outputs: readonly Name[],
  options?: EvaluateOptions<NoInfer<Name>, Float64Array> & { precision?: 'float64' | undefined },
): Results<Name, Float64Array>;
export function evaluateSync(
  batch: Batch,
  outputs: readonly BatchOutput[],
  given: EvaluateOptions<BatchOutput> & { precision?: unknown } = {},
): object {
  const precision = checkPrecision(given?.precision ?? 'float64');
  const options = given?.precision === undefined ? given : { ...given, precision: undefined };
  const [job, { cpu }] = batchJob(OPERATIONS, batch, outputs, options);
  return runSync(job, cpu, precision, options);
}

/** `engine.klDivergence` on the CPU, without the promise. */
export function klDivergenceSync(
  p: Distributions,
  q: Distributions,
  options: MethodOptions<Float64Array> = {},
): ResultArray<Float64Array> {
  const job = divergenceJob(p, q, options);
  const { klDivergence } = runSync(job, divergenceTwin, 'float64', {
    ...options,
    into: { klDivergence: options.into },
  });
  return klDivergence as ResultArray<Float64Array>;
}

/** `engine.etaFromMean` on the CPU, without the promise. */
export function etaFromMeanSync(
  batch: { parts: number; mean: NumberArray },
  options: CloseOption & MethodOptions<Float64Array> = {},
): ResultArray<Float64Array> {
  const { etaFromMean } = runSync(inverseJob(batch, options), inverseTwin, 'float64', {
    ...options,
    into: { etaFromMean: options.into },
  });
  return etaFromMean as ResultArray<Float64Array>;
}
