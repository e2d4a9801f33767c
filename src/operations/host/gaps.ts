import type { Input } from '../../batch/job.js';
import { isModerate } from '../../batch/limits.js';
import type { FloatArray } from '../../batch/types.js';

/** Fills `gaps` with each logit's distance below the top one, Infinity if absent. Returns the top, or NaN if the row is invalid. */
export type GapReader = (values: FloatArray, start: number, gaps: Float64Array) => number;

const readEta: GapReader = (values, start, gaps) => {
  let highest = -Infinity;
  for (let i = 0; i < gaps.length; i++) if (values[start + i] > highest) highest = values[start + i];
  for (let i = 0; i < gaps.length; i++) {
    const gap = highest - values[start + i];
    gaps[i] = gap;
    // The first test is the cheap one, and settles nearly every part.
    if (!(gap < 1e30 || values[start + i] === -Infinity || isModerate(gap))) return NaN;
  }
  return highest > -Infinity ? highest : NaN;
};

const readLambda: GapReader = (values, start, gaps) => {
  let highest = 0;
  for (let i = 0; i < gaps.length; i++) if (values[start + i] > highest) highest = values[start + i];
  const top = Math.log(highest);
  // The log of the ratio loses nothing to the scale of the weights, but the ratio can overflow.
  for (let i = 0; i < gaps.length; i++) gaps[i] = highest / values[start + i];
  // In a loop of their own, the logs do not wait for the divisions.
  for (let i = 0; i < gaps.length; i++) {
    const ratio = gaps[i];
    if (ratio > 0 && ratio < Infinity) gaps[i] = Math.log(ratio);
    else if (values[start + i] >= 0) gaps[i] = top - Math.log(values[start + i]);
    else return NaN;
  }
  return Number.isFinite(top) ? top : NaN;
};

export function gapReaderFor(input: Input | undefined): GapReader {
  return input?.form === 'lambda' ? readLambda : readEta;
}
