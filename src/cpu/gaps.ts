import type { Input } from '../batch/job.js';
import { isModerate } from '../batch/limits.js';
import type { FloatArray } from '../batch/types.js';

/** Fills `gaps` with each logit's distance below the top one, Infinity if absent. Returns the top, or NaN if the row is invalid. */
export type GapReader = (values: FloatArray, start: number, gaps: Float64Array) => number;

const readEta: GapReader = (values, start, gaps) => {
  let highest = -Infinity;
  for (let i = 0; i < gaps.length; i++) if (values[start + i] > highest) highest = values[start + i];
  for (let i = 0; i < gaps.length; i++) {
    const logit = values[start + i];
    gaps[i] = highest - logit;
    if (!isModerate(highest - logit) && logit !== -Infinity) return NaN;
  }
  return highest > -Infinity ? highest : NaN;
};

const readLambda: GapReader = (values, start, gaps) => {
  let highest = 0;
  for (let i = 0; i < gaps.length; i++) {
    const weight = values[start + i];
    if (!(weight >= 0 && weight < Infinity)) return NaN;
    if (weight > highest) highest = weight;
  }
  if (highest === 0) return NaN;
  const top = Math.log(highest);
  for (let i = 0; i < gaps.length; i++) {
    const weight = values[start + i];
    // The log of the ratio loses nothing to the scale of the weights, but the ratio can overflow.
    const ratio = highest / Math.abs(weight);
    gaps[i] = ratio < Infinity ? Math.log(ratio) : top - Math.log(weight);
  }
  return top;
};

export function gapReaderFor(input: Input | undefined): GapReader {
  return input?.parameter === 'lambda' ? readLambda : readEta;
}
