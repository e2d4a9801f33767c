import shader from '../../shaders/divergence.wgsl';
import { checkParts } from '../batch/checks.js';
import type { Description } from '../batch/description.js';
import { PARAMETER_FORMS } from '../batch/fields.js';
import { type Job, type JobOptions, jobOf } from '../batch/job.js';
import type { Distributions } from '../batch/types.js';
import { divergenceTwin } from '../cpu/twins.js';
import type { Narrowing } from '../gpu/operation.js';
import { show } from '../util/show.js';
import { RowPair } from './host/row-pair.js';
import { distributionsOf, PARAMETERS } from './inputs.js';
import { writeLogits } from './narrow.js';
import type { Operation } from './operation.js';

const description: Description = {
  inputs: [PARAMETERS, { role: 'q', forms: PARAMETER_FORMS }],
  // Near rows take a variance too, but to so few digits that the rule for means will do.
  outputs: [{ name: 'klDivergence', rank: 0, order: 1, bound: 2e-5 }],
  cost: () => 4,
};

export function divergenceJob(p: Distributions, q: Distributions, options: JobOptions): Job {
  const inputs = { parameters: distributionsOf(p, 'p'), q: distributionsOf(q, 'q') };
  const parts = checkParts(p.parts);
  if (q.parts !== parts) throw new RangeError(`q.parts must be ${parts}, like p.parts; got ${show(q.parts)}.`);
  return jobOf(description, { parts }, inputs, description.outputs, options);
}

/** Sends the difference of the rows too, which rounding each would spoil. */
function narrow(job: Job): Narrowing {
  const pair = new RowPair(job);
  return {
    signature: { parameter: 'eta', roles: [...job.roles, 'change'], narrowed: true },
    stage(chunk) {
      const [parameters, q, change] = [0, 1, 2].map(() => new Float32Array(chunk.rows * job.parts));
      for (let row = 0, start = 0; row < chunk.rows; row++, start += job.parts) {
        if (pair.read(chunk, row)) {
          writeLogits(pair.pGaps, parameters, start);
          writeLogits(pair.qGaps, q, start);
          change.set(pair.change, start);
        } else {
          parameters[start] = NaN;
        }
      }
      return { inputs: { parameters, q, change } };
    },
  };
}

export const DIVERGENCE: Operation = { description, cpu: divergenceTwin, gpu: { shader, narrow } };
