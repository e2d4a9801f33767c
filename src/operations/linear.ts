// `evaluate` with a linear map from predictors to logits fused in.
import shader from '../../shaders/evaluate.wgsl';
import { checkParts } from '../batch/checks.js';
import { floatsOf } from '../batch/chunk.js';
import type { Description, Shape } from '../batch/description.js';
import type { FieldRule } from '../batch/fields.js';
import { type Input, inputsFrom, type Job, type JobOptions, jobOf } from '../batch/job.js';
import { isModerate } from '../batch/limits.js';
import { findOutputs } from '../batch/signature.js';
import type { FloatArray, NumberArray } from '../batch/types.js';
import { linearTwin } from '../cpu/twins.js';
import type { Narrowing } from '../gpu/operation.js';
import { checkInteger, checkKeys } from '../util/checks.js';
import { linearMap } from '../util/linear-map.js';
import { isWrittenWithMeans } from './evaluate.js';
import { OPTIONAL_X } from './inputs.js';
import { narrowShares } from './narrow.js';
import type { Operation } from './operation.js';

/** Rows whose logits are predictors × coefficients. */
export interface LinearBatch {
  parts: number;
  /** terms × K, row-major. */
  coefficients: NumberArray;
  /** One value for each term, a row. An intercept is a term that is always 1. */
  predictors: NumberArray;
  x?: NumberArray | undefined;
}

const MAX_COEFFICIENTS = 2 ** 20;

/** So that no two logits are too far apart. */
const isLinearValue = (value: number): boolean => isModerate(2 * value);

const FACTOR: FieldRule = {
  accepts: isLinearValue,
  expected: 'a number from -5e29 to 5e29',
  // Eighths, whose products add up exactly.
  example: (_, width, noise) => Array.from({ length: width }, () => Math.round(16 * noise() - 8) / 8),
};

export const LINEAR_EVALUATION = {
  inputs: [
    { role: 'predictors', forms: { predictors: FACTOR }, width: ({ terms = 1 }: Shape): number => terms },
    {
      role: 'coefficients',
      forms: { coefficients: FACTOR },
      width: ({ terms = 1, parts }: Shape): number => terms * parts,
      per: 'call',
    },
    OPTIONAL_X,
  ],
  outputs: [
    { name: 'logLikelihood', rank: 0, order: 0, needs: 'x' },
    { name: 'entropy', rank: 0, order: 1 },
    { name: 'mean', rank: 1, order: 1 },
    { name: 'variance', rank: 1, order: 2 },
  ],
  closes: true,
  cost: ({ terms = 1 }: Shape): number => Math.ceil(terms / 32),
} as const satisfies Description;

function narrow(job: Job): Narrowing {
  return {
    signature: { close: false },
    stage: ({ inputs: { predictors, coefficients, x } }) => ({
      inputs: {
        predictors: new Float32Array(predictors as FloatArray),
        coefficients: new Float32Array(coefficients as FloatArray),
        x: x && narrowShares(job, x),
      },
    }),
  };
}

export const LINEAR: Operation = {
  description: LINEAR_EVALUATION,
  cpu: linearTwin,
  gpu: { shader, tiles: isWrittenWithMeans, constants: ({ terms = 1 }) => ({ TERMS: terms }), narrow },
};

export function linearShape(parts: unknown, terms: unknown): Shape {
  const checked = checkParts(parts);
  const most = Math.floor(MAX_COEFFICIENTS / checked);
  return { parts: checked, terms: checkInteger('terms, the rows of coefficients,', terms, 1, most) };
}

/** Predictors that are valid one by one may still give a logit that is not. */
function predictorRule(coefficients: NumberArray, parts: number): FieldRule {
  const faultOf: FieldRule['faultOf'] = (row) => {
    const [matrix, logits] = [floatsOf(coefficients), new Float64Array(parts)];
    linearMap(row, 0, matrix, parts, logits, 0);
    // A little tighter than the back ends, which round differently.
    const value = logits.find((logit) => !isLinearValue(1.001 * logit));
    if (value === undefined || !matrix.every(isLinearValue)) return undefined;
    return { value, problem: `gives the logit ${value}; expected ${FACTOR.expected}`, remedy: 'Correct it' };
  };
  return { ...FACTOR, faultOf };
}

export function linearJob(batch: LinearBatch, names: readonly string[], options: JobOptions): Job {
  checkKeys('the batch', batch, ['parts', 'coefficients', 'predictors', 'x']);
  const [, outputs] = findOutputs([LINEAR], names);
  const shape = linearShape(batch.parts, batch.coefficients?.length / batch.parts);
  const inputs = inputsFrom(batch, LINEAR_EVALUATION);
  const job = jobOf(LINEAR_EVALUATION, shape, inputs, outputs, options);
  (inputs.predictors as Input).rule = predictorRule(batch.coefficients, shape.parts);
  return job;
}
