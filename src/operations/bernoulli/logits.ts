import type { Input } from '../../batch/job.js';
import { isModerate } from '../../batch/limits.js';

const fromLogit = (logit: number): number => (isModerate(logit) || Math.abs(logit) === Infinity ? logit : NaN);
const fromProbability = (p: number): number => (p < 0.25 ? Math.log(p) - Math.log1p(-p) : 2 * Math.atanh(2 * p - 1));

/** Gives the logit of a parameter, or NaN if it is invalid. */
export function logitReaderFor(input: Input | undefined): (value: number) => number {
  return input?.form === 'probs' ? fromProbability : fromLogit;
}

export function isFraction(value: number): boolean {
  return value >= 0 && value <= 1;
}

/** Turns a derivative by the logit into one by the probability. */
export function byProbability(byLogit: number, p: number): number {
  return p > 0 && p < 1 ? byLogit / p / (1 - p) : byLogit;
}
