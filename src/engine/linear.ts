import type { CloseOption, FloatArray } from '../batch/types.js';
import type { KernelOf, LayoutsOption, RowArguments } from '../gpu/types.js';
import type { EvaluateOptions, Results } from '../operations/batch.js';
import { LINEAR, type LINEAR_EVALUATION, type LinearBatch, linearJob, linearShape } from '../operations/linear.js';
import type { NeededBy, OutputNameOf } from '../operations/operation.js';
import { internalsOf, stageFor } from './internals.js';
import type { Engine } from './types.js';

export type LinearOutput = OutputNameOf<typeof LINEAR_EVALUATION>;

type LinearBuffer<Name extends LinearOutput> =
  Name | 'predictors' | 'coefficients' | NeededBy<typeof LINEAR_EVALUATION, Name>;

export interface LinearKernelOptions<Name extends LinearOutput>
  extends CloseOption,
    LayoutsOption<NoInfer<LinearBuffer<Name>>> {
  parts: number;
  terms: number;
  outputs: readonly Name[];
}

/** `coefficients` is one row of terms × K values. */
export type LinearArguments<Name extends LinearOutput> = RowArguments<LinearBuffer<Name>, 'x'>;

/** `engine.evaluate` on the logits predictors × coefficients, which the GPU forms in float32. */
export async function evaluateLinear<const Name extends LinearOutput, Values extends FloatArray>(
  engine: Engine<Values>,
  batch: LinearBatch,
  outputs: readonly Name[],
  options: Omit<EvaluateOptions<NoInfer<Name>, Values>, 'allPairs'> = {},
): Promise<Results<Name, Values>> {
  const results = await internalsOf(engine).run(linearJob(batch, outputs, options), LINEAR, options);
  return results as Results<Name, Values>;
}

/** The kernel for `evaluateLinear`. */
export async function prepareLinear<const Name extends LinearOutput>(
  engine: Engine<FloatArray>,
  options: LinearKernelOptions<Name>,
): Promise<KernelOf<LinearArguments<Name>>> {
  const stage = stageFor([LINEAR], options, ['parts', 'terms'], () => linearShape(options.parts, options.terms));
  return internalsOf(engine).prepare(stage);
}
