import { gammaln } from 'jstat';

const STEP = 1e-5;

/** The slope of log-gamma, by a central difference. That has more digits than float32 keeps. */
export function digamma(value: number): number {
  return (gammaln(value * (1 + STEP)) - gammaln(value * (1 - STEP))) / (2 * STEP * value);
}
