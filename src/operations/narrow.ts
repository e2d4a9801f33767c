// Rounding float64 input straight to float32 would lose the differences between logits under a large offset, and
// turn tiny or huge numbers into zeros and infinities, which mean something else. So the host reduces it first.
import { fitsFloat32, type ResultArrays } from '../batch/chunk.js';
import type { Input, Job } from '../batch/job.js';
import { SMALLEST_FLOAT32 } from '../batch/limits.js';
import { rowOutputsOf } from '../batch/signature.js';
import type { FloatArray } from '../batch/types.js';
import type { Narrowing } from '../gpu/operation.js';
import { readShares } from './host/composition.js';
import { gapReaderFor } from './host/gaps.js';
import { isValidVector } from './host/vector.js';

/** A number that stays above 0 in float32 if it is above 0. */
export function keptPositive(value: number): number {
  return value > 0 && value < SMALLEST_FLOAT32 ? SMALLEST_FLOAT32 : value;
}

/** Writes a row of gaps as logits. */
export function writeLogits(gaps: Float64Array, eta: Float32Array, start: number): void {
  for (let i = 0; i < gaps.length; i++) eta[start + i] = -keptPositive(gaps[i]);
}

interface NarrowedParameters {
  eta: Float32Array;
  /** Turns results for `eta` into results for the parameters as given. */
  restore(results: ResultArrays): void;
}

/** Float64 parameters as float32 logits whose top is 0. */
function narrowParameters(parts: number, input: Input | undefined, given: FloatArray): NarrowedParameters {
  const readGaps = gapReaderFor(input);
  const gaps = new Float64Array(parts);
  const eta = new Float32Array(given.length);
  const tops = new Float64Array(given.length / parts);
  for (let row = 0, start = 0; row < tops.length; row++, start += parts) {
    tops[row] = readGaps(given, start, gaps);
    if (Number.isNaN(tops[row])) eta[start] = NaN;
    else writeLogits(gaps, eta, start);
  }
  return {
    eta,
    restore({ logNormalizer, logNormalizerGradient, logLikelihoodGradient }) {
      // Shared rows repeat along the results.
      for (let i = 0; logNormalizer && i < logNormalizer.length; i++) logNormalizer[i] += tops[i % tops.length];
      if (input?.form !== 'lambda') return;
      for (const gradient of [logNormalizerGradient, logLikelihoodGradient]) {
        for (let i = 0; gradient && i < gradient.length; i++) gradient[i] /= given[i % given.length] || 1;
      }
    },
  };
}

/** Float64 compositions as float32 shares that sum to 1. */
export function narrowShares({ parts, close }: Job, x: FloatArray): Float32Array {
  const shares = new Float64Array(parts);
  const narrowed = new Float32Array(x.length);
  for (let start = 0; start < x.length; start += parts) {
    if (!readShares(x, start, close, shares)) narrowed[start] = NaN;
    else for (let i = 0; i < parts; i++) narrowed[start + i] = keptPositive(shares[i]);
  }
  return narrowed;
}

/** Float64 vectors as float32 ones, each less its smallest entry in magnitude, which a covariance does not notice. */
function narrowVectors(parts: number, vectors: FloatArray): Float32Array {
  const narrowed = new Float32Array(vectors.length);
  for (let start = 0; start < vectors.length; start += parts) {
    let offset = isValidVector(vectors, start, parts) ? Infinity : NaN;
    for (let i = start; i < start + parts; i++) if (Math.abs(vectors[i]) < Math.abs(offset)) offset = vectors[i];
    for (let i = start; i < start + parts; i++) narrowed[i] = vectors[i] - offset;
  }
  return narrowed;
}

/** Narrows those inputs that are not float32, each on its own. */
export function narrowEach(job: Job): Narrowing {
  const { parts, outputs, inputs } = job;
  const [wideParameters, wideX, wideVector] = [inputs.parameters, inputs.x, inputs.vector].map(
    (input) => input !== undefined && !fitsFloat32(input.values),
  );
  // The gradient in a float64 lambda is formed on the host, so its total is too.
  const totalsOnHost =
    wideParameters && job.parameter === 'lambda' && outputs.some(({ sumOf, order }) => sumOf && order === 1);
  let narrowed: NarrowedParameters | undefined;
  return {
    signature: {
      ...(wideParameters && { parameter: 'eta' }),
      ...(totalsOnHost && { outputs: rowOutputsOf(job) }),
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
