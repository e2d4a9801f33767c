import shader from '../../shaders/mgf.wgsl';
import { checkParts } from '../batch/checks.js';
import type { Description, InputDescription } from '../batch/description.js';
import { VECTOR } from '../batch/fields.js';
import { inputFrom, type Job, type JobOptions, jobOf } from '../batch/job.js';
import type { Distributions, NumberArray } from '../batch/types.js';
import { mgfTwin } from '../cpu/twins.js';
import type { Narrowing } from '../gpu/operation.js';
import { TiltedRow } from './host/tilted-row.js';
import { distributionsOf, PARAMETERS } from './inputs.js';
import { writeLogits } from './narrow.js';
import type { Operation } from './operation.js';

const T: InputDescription = { role: 'vector', forms: { t: VECTOR } };

const description: Description = {
  inputs: [PARAMETERS, T],
  outputs: [{ name: 'logMgf', rank: 0, order: 0, bound: 2e-5 }],
  cost: () => 2,
};

export function mgfJob(batch: Distributions, t: NumberArray, options: JobOptions): Job {
  const inputs = { parameters: distributionsOf(batch), vector: inputFrom({ t }, T) };
  return jobOf(description, { parts: checkParts(batch.parts) }, inputs, description.outputs, options);
}

/** Adds t on the host, and sends the gaps after that in its place. */
function narrow(job: Job): Narrowing {
  const tilted = new TiltedRow(job);
  return {
    signature: { parameter: 'eta', narrowed: true },
    stage(chunk) {
      const [parameters, vector] = [0, 1].map(() => new Float32Array(chunk.rows * job.parts));
      const rises = new Float64Array(chunk.rows);
      for (let row = 0, start = 0; row < chunk.rows; row++, start += job.parts) {
        rises[row] = tilted.read(chunk, row);
        if (Number.isNaN(rises[row])) continue;
        writeLogits(tilted.gaps, parameters, start);
        for (let i = 0; i < job.parts; i++) vector[start + i] = tilted.gaps[i] < Infinity ? tilted.tiltedGaps[i] : 0;
      }
      return {
        inputs: { parameters, vector },
        restore({ logMgf }) {
          for (let row = 0; logMgf && row < rises.length; row++) logMgf[row] += rises[row];
        },
      };
    },
  };
}

export const MGF: Operation = { description, cpu: mgfTwin, gpu: { shader, narrow } };
