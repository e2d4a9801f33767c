// Each row of x against every row of parameters, reduced to one result.
import shader from '../../shaders/mixture.wgsl';
import summarise from '../../shaders/summarise.wgsl';
import type { Description } from '../batch/description.js';
import { uniformExample } from '../batch/examples.js';
import type { FieldRule } from '../batch/fields.js';
import type { Job } from '../batch/job.js';
import { isModerate, MAX_SPREAD } from '../batch/limits.js';
import { mixtureTwin } from '../cpu/twins.js';
import type { Narrowing } from '../gpu/operation.js';
import { PARAMETERS, X } from './inputs.js';
import { narrowEach } from './narrow.js';
import type { Operation } from './operation.js';

const LOG_PRIOR: FieldRule = {
  accepts: (value) => isModerate(value) || value === -Infinity,
  expected: 'a number from -1e30 to 1e30, or -Infinity',
  example: uniformExample(-3, 0),
};

export const MIXING = {
  inputs: [
    PARAMETERS,
    X,
    { role: 'logPrior', forms: { logPrior: LOG_PRIOR }, width: () => 1, per: 'distribution', optional: true },
  ],
  outputs: [
    { name: 'logMixture', rank: 0, order: 0, takes: 'logPrior' },
    { name: 'bestComponent', rank: 0, order: 0, takes: 'logPrior', isIndex: true },
  ],
  closes: true,
  pairs: 'reduced',
} as const satisfies Description;

/** Sends the priors less the largest, so that a common offset cannot round their differences away. */
function narrow(job: Job): Narrowing {
  const others = narrowEach(job);
  return {
    signature: others.signature,
    stage(chunk) {
      const { inputs } = others.stage(chunk);
      const priors = chunk.inputs.logPrior as Float64Array | undefined;
      if (!priors) return { inputs };
      const top = priors.reduce((a, b) => Math.max(a, b), -MAX_SPREAD);
      const lowered = (value: number): number => (value === -Infinity ? value : Math.max(value - top, -MAX_SPREAD));
      return {
        inputs: {
          ...inputs,
          logPrior: Float32Array.from(priors, (value) => (LOG_PRIOR.accepts(value) ? lowered(value) : NaN)),
        },
        restore({ logMixture }) {
          for (let row = 0; logMixture && row < logMixture.length; row++) logMixture[row] += top;
        },
      };
    },
  };
}

export const MIX: Operation = { description: MIXING, cpu: mixtureTwin, gpu: { shader, summarise, narrow } };
