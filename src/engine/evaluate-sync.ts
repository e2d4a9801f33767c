import type { ResultArrays } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { Run, type RunOptions } from '../batch/run.js';
import type { Distributions, MethodOptions, ResultArray } from '../batch/types.js';
import { CHUNK_VALUES, type CpuOperation } from '../cpu/backend.js';
import { type Batch, type BatchOutput, batchJob, type EvaluateOptions, type Results } from '../operations/batch.js';
import { DIVERGENCE, divergenceJob } from '../operations/divergence.js';
import { EVALUATE_ON_CPU, EVALUATION } from '../operations/evaluate.js';
import { MIX_ON_CPU, MIXING } from '../operations/mixture.js';

/** Without their shaders, which a bundle then leaves out. */
const OPERATIONS = [
  { description: EVALUATION, cpu: EVALUATE_ON_CPU },
  { description: MIXING, cpu: MIX_ON_CPU },
];

function runSync(job: Job, cpu: CpuOperation, options: RunOptions): ResultArrays {
  const run = new Run(job, options, Float64Array);
  const evaluator = new cpu.Evaluator(job);
  for (const chunk of run.chunks(CHUNK_VALUES)) {
    evaluator.run(chunk);
    run.accept(chunk);
  }
  return run.finish();
}

/** The float64 reference: `engine.evaluate` on the CPU, without the promise. */
export function evaluateSync<const Name extends BatchOutput>(
  batch: Batch,
  outputs: readonly Name[],
  options: EvaluateOptions<NoInfer<Name>, Float64Array> = {},
): Results<Name, Float64Array> {
  const [job, { cpu }] = batchJob(OPERATIONS, batch, outputs, options);
  return runSync(job, cpu, options) as Results<Name, Float64Array>;
}

/** `engine.klDivergence` on the CPU, without the promise. */
export function klDivergenceSync(
  p: Distributions,
  q: Distributions,
  options: MethodOptions<Float64Array> = {},
): ResultArray<Float64Array> {
  const job = divergenceJob(p, q, options);
  const { klDivergence } = runSync(job, DIVERGENCE.cpu, { ...options, into: { klDivergence: options.into } });
  return klDivergence as ResultArray<Float64Array>;
}
