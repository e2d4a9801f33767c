// The continuous Bernoulli: the case K = 2, with one value a row in every array.
import shader from '../../../shaders/bernoulli.wgsl';
import sampleShader from '../../../shaders/bernoulli-sample.wgsl';
import type { Description, InputDescription } from '../../batch/description.js';
import { uniformExample } from '../../batch/examples.js';
import type { FieldRule } from '../../batch/fields.js';
import { type Input, inputFrom, inputsFrom, type Job, type JobOptions, jobOf } from '../../batch/job.js';
import { isModerate } from '../../batch/limits.js';
import { findOutputs } from '../../batch/signature.js';
import type { NumberArray } from '../../batch/types.js';
import { bernoulliSampleTwin, bernoulliTwin } from '../../cpu/twins.js';
import type { KernelSignature } from '../../gpu/operation.js';
import type { Constants } from '../../gpu/specialise.js';
import { checkKeys } from '../../util/checks.js';
import type { Operation } from '../operation.js';
import { isFraction } from './logits.js';
import { narrow } from './narrow.js';

/** One value a row in each array. An array with one value is broadcast against the others. */
export type BernoulliBatch = (
  | { logits: NumberArray; probs?: undefined }
  | { probs: NumberArray; logits?: undefined }
) & {
  /** From 0 to 1, for `logLikelihood`, its gradient and `cdf`. */
  x?: NumberArray | undefined;
  /** From 0 to 1, for `quantile`. */
  u?: NumberArray | undefined;
};

export const ONE_VALUE = { parts: 1 };

const FRACTION: FieldRule = {
  accepts: isFraction,
  expected: 'a number from 0 to 1',
  example: uniformExample(0.01, 0.99),
};
const FORMS: Record<string, FieldRule> = {
  logits: {
    accepts: (value) => isModerate(value) || Math.abs(value) === Infinity,
    expected: 'a number from -1e30 to 1e30, or an infinity',
    example: uniformExample(-12, 12),
  },
  probs: FRACTION,
};
const PARAMETERS: InputDescription = { role: 'parameters', forms: FORMS };

export const BERNOULLI_EVALUATION = {
  inputs: [
    PARAMETERS,
    { role: 'x', forms: { x: FRACTION }, optional: true },
    { role: 'u', forms: { u: FRACTION }, optional: true },
  ],
  outputs: [
    { name: 'logLikelihood', rank: 0, order: 0, needs: 'x' },
    { name: 'logLikelihoodGradient', rank: 0, order: 1, needs: 'x' },
    { name: 'mean', rank: 0, order: 1 },
    { name: 'variance', rank: 0, order: 2 },
    { name: 'entropy', rank: 0, order: 1 },
    { name: 'cdf', rank: 0, order: 0, needs: 'x' },
    { name: 'quantile', rank: 0, order: 0, needs: 'u' },
  ],
} as const satisfies Description;

function constants({ parameter }: KernelSignature): Constants {
  return { PROBS: parameter === 'probs' };
}

export const BERNOULLI_EVALUATE: Operation = {
  description: BERNOULLI_EVALUATION,
  cpu: bernoulliTwin,
  gpu: { shader, constants, narrow },
};

export const BERNOULLI_DIVERGENCE: Operation = {
  description: {
    inputs: [PARAMETERS, { role: 'q', forms: FORMS }],
    outputs: [{ name: 'klDivergence', rank: 0, order: 2, bound: 2e-5 }],
  },
  cpu: bernoulliTwin,
  gpu: { shader, constants, narrow },
};

export const BERNOULLI_SAMPLE: Operation = {
  description: { inputs: [PARAMETERS], outputs: [{ name: 'sample', rank: 0, order: 0 }], draws: true },
  cpu: bernoulliSampleTwin,
  gpu: { shader: sampleShader, constants, narrow },
};

function distributionsOf(batch: BernoulliBatch, owner?: string): Input | undefined {
  checkKeys(owner ?? 'the batch', batch, ['logits', 'probs', 'x', 'u']);
  return inputFrom(batch, PARAMETERS, owner);
}

export function bernoulliJob(batch: BernoulliBatch, names: readonly string[], options: JobOptions): Job {
  distributionsOf(batch);
  const [{ description }, outputs] = findOutputs([BERNOULLI_EVALUATE], names);
  return jobOf(description, ONE_VALUE, inputsFrom(batch, description), outputs, options);
}

export function bernoulliDivergenceJob(p: BernoulliBatch, q: BernoulliBatch, options: JobOptions): Job {
  const { description } = BERNOULLI_DIVERGENCE;
  const inputs = { parameters: distributionsOf(p, 'p'), q: distributionsOf(q, 'q') };
  return jobOf(description, ONE_VALUE, inputs, description.outputs, options);
}

export function bernoulliSampleJob(batch: BernoulliBatch, options: JobOptions): Job {
  const { description } = BERNOULLI_SAMPLE;
  return jobOf(description, ONE_VALUE, { parameters: distributionsOf(batch) }, description.outputs, options);
}
