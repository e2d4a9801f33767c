import { startOf } from '../../batch/chunk.js';
import type { Job } from '../../batch/job.js';
import type { FloatArray } from '../../batch/types.js';
import type { Narrowing } from '../../gpu/operation.js';
import { keptPositive } from '../narrow.js';
import { byProbability, isFraction, logitReaderFor } from './logits.js';

function narrowAll(values: FloatArray, narrowOne: (value: number) => number): Float32Array {
  const narrowed = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) narrowed[i] = narrowOne(values[i]);
  return narrowed;
}

/** Above ½ it goes as its distance from 1, with the sign bit set, which float32 would otherwise lose. */
function narrowFraction(value: number): number {
  return !isFraction(value) ? NaN : value > 0.5 ? -(1 - value) : keptPositive(Math.abs(value));
}

/** Sends logits whatever was given, and for a divergence their difference too. */
export function narrow(job: Job): Narrowing {
  const [readLogit, readOther] = [job.inputs.parameters, job.inputs.q].map(logitReaderFor);
  return {
    signature: { parameter: 'logits', roles: job.inputs.q ? [...job.roles, 'change'] : job.roles, narrowed: true },
    stage({ rows, inputs: { parameters, q, x, u } }) {
      const given = parameters as FloatArray;
      const change = (other: FloatArray, row: number): number =>
        readOther(other[startOf(other, row, 1)]) - readLogit(given[startOf(given, row, 1)]);
      return {
        inputs: {
          parameters: narrowAll(given, readLogit),
          q: q && narrowAll(q, readOther),
          change: q && new Float32Array(rows).map((_, row) => (Number.isFinite(change(q, row)) ? change(q, row) : 0)),
          x: x && narrowAll(x, narrowFraction),
          u: u && narrowAll(u, narrowFraction),
        },
        restore({ logLikelihoodGradient: gradient }) {
          if (!gradient || job.parameter !== 'probs') return;
          for (let row = 0; row < rows; row++)
            gradient[row] = byProbability(gradient[row], given[startOf(given, row, 1)]);
        },
      };
    },
  };
}
