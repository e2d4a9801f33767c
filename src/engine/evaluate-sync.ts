import { Run } from '../batch/run.js';
import { CHUNK_VALUES } from '../cpu/backend.js';
import { type Batch, type BatchOutput, batchJob, type EvaluateOptions, type Results } from '../operations/batch.js';
import { EVALUATE_ON_CPU, EVALUATION } from '../operations/evaluate.js';
import { MIX_ON_CPU, MIXING } from '../operations/mixture.js';

/** Without their shaders, which a bundle then leaves out. */
const OPERATIONS = [
  { description: EVALUATION, cpu: EVALUATE_ON_CPU },
  { description: MIXING, cpu: MIX_ON_CPU },
];

/** The float64 reference: `engine.evaluate` on the CPU, without the promise. */
export function evaluateSync<const Name extends BatchOutput>(
  batch: Batch,
  outputs: readonly Name[],
  options: EvaluateOptions<NoInfer<Name>, Float64Array> = {},
): Results<Name, Float64Array> {
  const [job, { cpu }] = batchJob(OPERATIONS, batch, outputs, options);
  const run = new Run(job, options, Float64Array);
  const evaluator = new cpu.Evaluator(job);
  for (const chunk of run.chunks(CHUNK_VALUES)) {
    evaluator.run(chunk);
    run.accept(chunk);
  }
  return run.finish() as Results<Name, Float64Array>;
}
