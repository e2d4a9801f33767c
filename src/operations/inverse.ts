// The logits that have a given mean.
import shader from '../../shaders/inverse.wgsl';
import { checkParts } from '../batch/checks.js';
import type { Description } from '../batch/description.js';
import { MEAN } from '../batch/fields.js';
import { inputsFrom, type Job, type JobOptions, jobOf } from '../batch/job.js';
import type { NumberArray } from '../batch/types.js';
import { inverseTwin } from '../cpu/twins.js';
import { checkKeys } from '../util/checks.js';
import { narrowEach } from './narrow.js';
import type { Operation } from './operation.js';

const description: Description = {
  inputs: [{ role: 'x', forms: { mean: MEAN } }],
  outputs: [{ name: 'etaFromMean', rank: 1, order: 1, bound: 2e-4 }],
  closes: true,
  cost: () => 8,
};

export function inverseJob(batch: { parts: number; mean: NumberArray }, options: JobOptions): Job {
  checkKeys('the batch', batch, ['parts', 'mean']);
  const shape = { parts: checkParts(batch.parts) };
  return jobOf(description, shape, inputsFrom(batch, description), description.outputs, options);
}

export const INVERSE: Operation = {
  description,
  cpu: inverseTwin,
  gpu: { shader, constants: () => ({ RAISES_TINY_MEANS: false }), narrow: narrowEach },
};
