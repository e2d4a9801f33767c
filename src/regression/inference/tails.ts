// Tail probabilities. None is ever 0.
import { erfc, erfcinv, ibeta, studentt, uppRegGamma } from 'jstat';

/** Smaller p-values are given as this one. */
export const SMALLEST_P = 1e-300;

/** From here Student's t is the normal to five digits. */
const MANY_DEGREES = 1e6;

export function bounded(p: number): number {
  return Math.min(1, Math.max(SMALLEST_P, p));
}

export function normalP(z: number): number {
  return bounded(erfc(Math.abs(z) / Math.SQRT2));
}

/** The inverse of `normalP`. */
export function normalZ(p: number): number {
  return Math.SQRT2 * erfcinv(p);
}

export function fisherP(statistic: number, numerator: number, denominator: number): number {
  const degrees = Math.min(denominator, MANY_DEGREES);
  return bounded(Number(ibeta(degrees / (degrees + numerator * statistic), degrees / 2, numerator / 2)));
}

/** Two-sided. */
export function studentP(t: number, degreesOfFreedom: number): number {
  return fisherP(t * t, 1, degreesOfFreedom);
}

/** How many standard errors an interval at this level reaches to either side. */
export function studentReach(level: number, degreesOfFreedom: number): number {
  return studentt.inv((1 + level) / 2, Math.min(degreesOfFreedom, MANY_DEGREES));
}

const reaches = new Map<number, number>();

/** The same at 95%, for the many calls of one fit: the degrees of freedom are rounded down by up to 1%. */
export function reach95(degreesOfFreedom: number): number {
  const step = Math.floor(100 * Math.log(Math.min(degreesOfFreedom, MANY_DEGREES)));
  if (!reaches.has(step)) reaches.set(step, studentReach(0.95, Math.exp(step / 100)));
  return reaches.get(step) as number;
}

/** P(Z ≥ z) for the gamma distribution that has mean 0, variance 1 and this skewness, which is above 0. */
export function gammaP(z: number, skewness: number): number {
  const shape = 4 / Math.max(skewness, 0.02) ** 2;
  const x = shape + z * Math.sqrt(shape);
  return x > 0 ? bounded(uppRegGamma(shape, x)) : 1;
}

/** P(|Z| ≥ |z|) for the member of Pearson's family that has mean 0, variance 1, and this skewness and kurtosis, or one near it. */
export function pearsonP(z: number, skewness: number, kurtosis: number): number {
  const [size, skew] = [Math.abs(z), Math.abs(skewness)];
  const excess = kurtosis - 3 - 1.5 * skew ** 2;
  if (excess > -1e-3) {
    // Beyond the beta distributions: the wider of a gamma with the skewness, and a t with the kurtosis.
    const degrees = 4 + 6 / Math.max(kurtosis - 3, 1e-6);
    const heavy = studentP(size * Math.sqrt(degrees / (degrees - 2)), degrees);
    return skew < 0.1 ? heavy : bounded(Math.max(heavy, gammaP(size, skew) + 1 - gammaP(-size, skew)));
  }
  const sum = Math.max(1e-2, (3 * (kurtosis - skew ** 2 - 1)) / -excess);
  const range = Math.sqrt((sum + 2) ** 2 * skew ** 2 + 16 * (sum + 1)) / 2;
  const mean = (1 - ((sum + 2) * skew) / (2 * range)) / 2;
  const below = (x: number, a: number): number => (x > 0 ? Number(ibeta(Math.min(1, x), sum * a, sum * (1 - a))) : 0);
  const p = below(mean - size / range, mean) + below(1 - mean - size / range, 1 - mean);
  // A beta's range has an end, which the statistic may pass.
  return bounded(Math.max(p, normalP(size) ** 2));
}

/** Benjamini and Hochberg's q for each p. */
export function adjustedForMany(ps: readonly (number | null)[]): (number | null)[] {
  const order = [...ps.keys()].filter((i) => ps[i] !== null).sort((a, b) => (ps[b] as number) - (ps[a] as number));
  const qs: (number | null)[] = ps.map(() => null);
  let least = 1;
  for (const [larger, i] of order.entries()) {
    least = Math.min(least, ((ps[i] as number) * order.length) / (order.length - larger));
    qs[i] = least;
  }
  return qs;
}
