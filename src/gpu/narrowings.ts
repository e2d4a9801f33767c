// How each kind of job is reduced in float64 before the GPU gets it.
import { isFloat32 } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { rowOutputsFor } from '../batch/outputs.js';
import type { FloatArray } from '../batch/types.js';
import { RowPair } from '../cpu/divergence.js';
import { TiltedRow } from '../cpu/mgf.js';
import { type NarrowedParameters, narrowParameters, narrowShares, narrowVectors, writeLogits } from './narrow.js';
import type { Narrowing } from './operation.js';

/** Narrows those inputs that are not float32, each on its own. */
export function narrowEach(job: Job): Narrowing {
  const { parts, outputs, inputs } = job;
  const [wideParameters, wideX, wideVector] = [inputs.parameters, inputs.x, inputs.vector].map(
    (input) => input !== undefined && !isFloat32(input.values),
  );
  // The gradient in a float64 lambda is formed on the host, so its total is too.
  const totalsOnHost =
    wideParameters && inputs.parameters?.parameter === 'lambda' && outputs.includes('totalLogLikelihoodGradient');
  let narrowed: NarrowedParameters | undefined;
  return {
    signature: {
      ...(wideParameters && { parameter: 'eta' }),
      ...(totalsOnHost && { outputs: rowOutputsFor(outputs) }),
      close: job.close && !wideX,
      narrowed: wideVector,
    },
    stage({ inputs: { parameters, x, vector } }) {
      if (wideParameters && !(narrowed && job.sharesParameters)) {
        narrowed = narrowParameters(parts, inputs.parameters, parameters as FloatArray);
      }
      return {
        inputs: {
          parameters: narrowed?.eta ?? (parameters as Float32Array),
          x: x && wideX ? narrowShares(job, x) : (x as Float32Array),
          vector: vector && wideVector ? narrowVectors(parts, vector) : (vector as Float32Array),
        },
        restore: narrowed?.restore,
      };
    },
  };
}

/** Sends the difference of the rows too, which rounding each would spoil. */
export function narrowPairs(job: Job): Narrowing {
  const pair = new RowPair(job);
  return {
    signature: { parameter: 'eta', inputs: ['parameters', 'q', 'vector'], narrowed: true },
    stage(chunk) {
      const [parameters, q, vector] = [0, 1, 2].map(() => new Float32Array(chunk.rows * job.parts));
      for (let row = 0, start = 0; row < chunk.rows; row++, start += job.parts) {
        if (pair.read(chunk, row)) {
          writeLogits(pair.pGaps, parameters, start);
          writeLogits(pair.qGaps, q, start);
          vector.set(pair.change, start);
        } else {
          parameters[start] = NaN;
        }
      }
      return { inputs: { parameters, q, vector } };
    },
  };
}

/** Adds t on the host, and sends the gaps after that in its place. */
export function narrowTilts(job: Job): Narrowing {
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
