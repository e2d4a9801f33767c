import type { CallOptions, DrawOptions, FloatArray, MethodOptions, ResultArray } from '../batch/types.js';
import type { KernelOf, LayoutsOption, RowArguments } from '../gpu/types.js';
import type { Results } from '../operations/batch.js';
import {
  BERNOULLI_DIVERGENCE,
  BERNOULLI_EVALUATE,
  type BERNOULLI_EVALUATION,
  BERNOULLI_SAMPLE,
  type BernoulliBatch,
  bernoulliDivergenceJob,
  bernoulliJob,
  bernoulliSampleJob,
  ONE_VALUE,
} from '../operations/bernoulli/bernoulli.js';
import type { NeededBy, OutputNameOf } from '../operations/operation.js';
import { internalsOf, type PrepareOptions, runOne, stageFor } from './internals.js';
import type { Engine, MethodArguments, MethodBuffers } from './types.js';

export type BernoulliParameter = 'logits' | 'probs';
export type BernoulliOutput = OutputNameOf<typeof BERNOULLI_EVALUATION>;

type BernoulliBuffer<Name extends string, Parameter extends string> =
  Name | Parameter | NeededBy<typeof BERNOULLI_EVALUATION, Name>;

/** The density on [0, 1] that is proportional to exp(logit × x). */
export interface ContinuousBernoulli<Values extends FloatArray = Float32Array> {
  evaluate<const Name extends BernoulliOutput>(
    batch: BernoulliBatch,
    outputs: readonly Name[],
    options?: CallOptions & { into?: { [N in NoInfer<Name>]?: Values } | undefined },
  ): Promise<Results<Name, Values>>;

  /** KL(p ‖ q), one value a row. */
  klDivergence(p: BernoulliBatch, q: BernoulliBatch, options?: MethodOptions<Values>): Promise<ResultArray<Values>>;

  /** Exact draws: rows × count values. */
  sample(batch: BernoulliBatch, options?: DrawOptions & MethodOptions<Values>): Promise<ResultArray<Values>>;

  /** Compiles a kernel for the application's own buffers and command encoders. */
  prepare<const Name extends BernoulliOutput, const Parameter extends BernoulliParameter>(
    options: { parameter: Parameter; outputs: readonly Name[] } & LayoutsOption<
      NoInfer<BernoulliBuffer<Name, Parameter>>
    >,
  ): Promise<KernelOf<RowArguments<BernoulliBuffer<Name, Parameter>, 'x' | 'u'>>>;
  prepare<const Method extends 'klDivergence' | 'sample', const Parameter extends BernoulliParameter>(
    options: {
      parameter: Parameter;
      outputs: readonly [Method];
    } & LayoutsOption<NoInfer<MethodBuffers<Parameter>[Method]>>,
  ): Promise<KernelOf<MethodArguments<Parameter>[Method]>>;
}

const OPERATIONS = [BERNOULLI_EVALUATE, BERNOULLI_DIVERGENCE, BERNOULLI_SAMPLE];

/** The case K = 2 on plain arrays of logits or probabilities, computed by an engine. */
export function continuousBernoulli<Values extends FloatArray>(engine: Engine<Values>): ContinuousBernoulli<Values> {
  const internals = internalsOf(engine);
  return {
    evaluate: async (batch: BernoulliBatch, outputs: readonly string[], options: CallOptions = {}) =>
      internals.run(bernoulliJob(batch, outputs, options), BERNOULLI_EVALUATE, options),
    klDivergence: async (p, q, options = {}) =>
      runOne(internals, bernoulliDivergenceJob(p, q, options), BERNOULLI_DIVERGENCE, options),
    sample: async (batch, options = {}) =>
      runOne(internals, bernoulliSampleJob(batch, options), BERNOULLI_SAMPLE, options),
    prepare: async (options: PrepareOptions) => internals.prepare(stageFor(OPERATIONS, options, [], () => ONE_VALUE)),
  } as ContinuousBernoulli<FloatArray> as ContinuousBernoulli<Values>;
}
