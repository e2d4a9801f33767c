import { checkOptions, drawJob } from '../batch/calls.js';
import type { FieldRule } from '../batch/fields.js';
import { type Input, type Job, jobOf, optionalInput, parametersOf, type Role } from '../batch/job.js';
import { isModerate } from '../batch/limits.js';
import { checkOutputs, needsX } from '../batch/outputs.js';
import type { CallOptions, FloatArray } from '../batch/types.js';
import { BernoulliEvaluator, BernoulliSampler, isFraction } from '../cpu/bernoulli.js';
import type { Operation } from '../engine/operations.js';
import { checkAlone } from '../engine/plans.js';
import type { Engine } from '../engine/types.js';
import { workingsOf } from '../engine/workings.js';
import type { KernelPlan } from '../gpu/kernel.js';
import type { Signature } from '../gpu/operation.js';
import { bernoulliSampleShader, bernoulliShader } from '../gpu/shaders.js';
import { checkChoice, checkKeys } from '../util/checks.js';
import { narrowBernoulli } from './narrow.js';
import type { BernoulliBatch, ContinuousBernoulli } from './types.js';

const OUTPUTS = ['logLikelihood', 'logLikelihoodGradient', 'mean', 'variance', 'entropy', 'cdf', 'quantile'];
const METHODS = ['klDivergence', 'sample'];

const FRACTION: FieldRule = { accepts: isFraction, expected: 'a number from 0 to 1' };
const PARAMETER_RULES: Record<string, FieldRule> = {
  logits: {
    accepts: (value) => isModerate(value) || Math.abs(value) === Infinity,
    expected: 'a number from -1e30 to 1e30, or an infinity',
  },
  probs: FRACTION,
};

const constants = ({ parameter }: Signature): { PROBS: boolean } => ({ PROBS: parameter === 'probs' });
const EVALUATE: Operation = {
  Evaluator: BernoulliEvaluator,
  shader: bernoulliShader,
  constants,
  narrow: narrowBernoulli,
  cost: 1,
};
const SAMPLE: Operation = {
  Evaluator: BernoulliSampler,
  shader: bernoulliSampleShader,
  constants,
  narrow: narrowBernoulli,
  cost: 1,
};

/** The input, besides the parameters, that an output needs. */
function inputFor(output: string): Role | undefined {
  if (output === 'cdf' || needsX(output)) return 'x';
  return output === 'quantile' ? 'u' : output === 'klDivergence' ? 'q' : undefined;
}

function distributionsOf(batch: BernoulliBatch, owner?: string): Input {
  checkKeys(owner ?? 'the batch', batch, ['logits', 'probs', 'x', 'u']);
  return parametersOf(batch, PARAMETER_RULES, owner);
}

function evaluateJob(batch: BernoulliBatch, requested: readonly string[], options: CallOptions): Job {
  const parameters = distributionsOf(batch);
  checkOptions(options, 'into');
  const outputs = checkOutputs(requested, OUTPUTS);
  const job = jobOf(
    1,
    { parameters, x: optionalInput('x', FRACTION, batch.x), u: optionalInput('u', FRACTION, batch.u) },
    outputs,
    options,
  );
  for (const output of outputs) {
    const role = inputFor(output);
    if (role && !job.inputs[role]) throw new TypeError(`${output} needs ${role}, and the batch has none.`);
  }
  return job;
}

function divergenceJob(p: BernoulliBatch, q: BernoulliBatch, options: CallOptions): Job {
  checkOptions(options, 'into');
  return jobOf(1, { parameters: distributionsOf(p, 'p'), q: distributionsOf(q, 'q') }, ['klDivergence'], options);
}

function planKernel(options: { parameter: string; outputs: readonly string[] }): KernelPlan {
  checkKeys('the options of prepare', options, ['parameter', 'outputs']);
  const parameter = checkChoice('parameter', options.parameter, Object.keys(PARAMETER_RULES));
  const outputs = checkOutputs(options.outputs, [...OUTPUTS, ...METHODS]);
  const method = outputs.find((name) => METHODS.includes(name));
  checkAlone(method, outputs);
  const inputs: Role[] = ['parameters', ...new Set(outputs.flatMap((output) => inputFor(output) ?? []))];
  return {
    operation: method === 'sample' ? SAMPLE : EVALUATE,
    signature: { parts: 1, parameter, inputs, outputs, close: false, allPairs: false, narrowed: false },
    names: { parameters: parameter },
  };
}

/** The case K = 2 on plain arrays of logits or probabilities, computed by an engine. */
export function continuousBernoulli<Values extends FloatArray>(engine: Engine<Values>): ContinuousBernoulli<Values> {
  const { scheduler, prepare } = workingsOf(engine);
  return {
    evaluate: async (batch: BernoulliBatch, outputs: readonly string[], options: CallOptions = {}) =>
      scheduler.run(evaluateJob(batch, outputs, options), EVALUATE, options),
    klDivergence: async (p, q, options = {}) => scheduler.runOne(divergenceJob(p, q, options), EVALUATE, options),
    sample: async (batch, options = {}) =>
      scheduler.runOne(drawJob(1, distributionsOf(batch), options), SAMPLE, options),
    prepare: async (options: { parameter: string; outputs: readonly string[] }) => prepare(planKernel(options)),
  } as ContinuousBernoulli<FloatArray> as ContinuousBernoulli<Values>;
}
