import shader from '../../shaders/sample.wgsl';
import { checkParts } from '../batch/checks.js';
import type { Description } from '../batch/description.js';
import { type Job, type JobOptions, jobOf } from '../batch/job.js';
import type { Distributions } from '../batch/types.js';
import { sampleTwin } from '../cpu/twins.js';
import { distributionsOf, PARAMETERS } from './inputs.js';
import { narrowEach } from './narrow.js';
import type { Operation } from './operation.js';

const description: Description = {
  inputs: [PARAMETERS],
  outputs: [{ name: 'sample', rank: 1, order: 0 }],
  draws: true,
  cost: () => 4,
};

export function sampleJob(batch: Distributions, options: JobOptions): Job {
  const parameters = distributionsOf(batch);
  return jobOf(description, { parts: checkParts(batch.parts) }, { parameters }, description.outputs, options);
}

export const SAMPLE: Operation = { description, cpu: sampleTwin, gpu: { shader, narrow: narrowEach } };
