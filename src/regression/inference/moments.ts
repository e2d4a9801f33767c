// Moments of statistics over all permutations of the units, or all changes of their signs. They give p without any random draw.
import { FULL_LEVERAGE } from './projection.js';

/** A ratio of variances is trusted half way when its own variance, over the permutations, is this. */
const HALF_TRUSTED = 0.2;

/** With less than this, it is as good as known. */
const KNOWN = 0.02;

/** Σ copies × (value − mean)ⁿ, for n = 2, 3 and 4. */
export interface PowerSums {
  second: number;
  third: number;
  fourth: number;
}

export function powerSums(values: Float64Array, copies: Float64Array, centres = true): PowerSums {
  let count = 0;
  let sum = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let i = 0; i < values.length; i++) {
    count += copies[i];
    sum += copies[i] * values[i];
  }
  const mean = centres ? sum / count : 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] - mean;
    second += copies[i] * value * value;
    third += copies[i] * value * value * value;
    fourth += copies[i] * value * value * value * value;
  }
  return { second, third, fourth };
}

/** Of Σ a × b over the permutations of n pairs, for n above 3 (Pitman 1937). */
export function shapeOfCorrelation(n: number, a: PowerSums, b: PowerSums): { skewness: number; kurtosis: number } {
  const [a3, b3] = [a, b].map(({ second, third }) => third / second ** 1.5);
  const [a4, b4] = [a, b].map(({ second, fourth }) => fourth / second ** 2);
  const fourth =
    (a4 * b4) / n +
    (4 * a4 * b4 + 3 * (1 - a4) * (1 - b4)) / (n * (n - 1)) +
    (6 * (2 * a4 - 1) * (2 * b4 - 1)) / (n * (n - 1) * (n - 2)) +
    (9 * (1 - 2 * a4) * (1 - 2 * b4)) / (n * (n - 1) * (n - 2) * (n - 3));
  return { skewness: (n * a3 * b3 * Math.sqrt(n - 1)) / (n - 2), kurtosis: fourth * (n - 1) ** 2 };
}

/** Of residuals: how much more varied are those of the units that matter most to a statistic, and how well that is known. */
export interface VarianceRatio {
  ratio: number;
  /** Its variance over the permutations, as for a normal predictor at least. */
  noise: number;
}

/**
 * `importance` is each unit's part in the statistic's variance. `rests` are the residuals with the effect taken out, and
 * `sums` are of those with it left in.
 */
export function varianceRatioOf(
  importance: Float64Array,
  rests: Float64Array,
  leverageOf: (unit: number) => number,
  copies: Float64Array,
  sums: PowerSums,
): VarianceRatio {
  let count = 0;
  let plain = 0;
  let weighted = 0;
  let total = 0;
  let squares = 0;
  for (let unit = 0; unit < rests.length; unit++) {
    const square = (copies[unit] * rests[unit] * rests[unit]) / (1 - Math.min(FULL_LEVERAGE, leverageOf(unit)));
    count += copies[unit];
    plain += square;
    weighted += square * importance[unit];
    total += copies[unit] * importance[unit];
    squares += copies[unit] * importance[unit] * importance[unit];
  }
  const unevenness = Math.max(2, (count * squares) / total ** 2 - 1);
  return {
    ratio: (count * weighted) / (total * plain) || 1,
    noise: unevenness * (sums.fourth / sums.second ** 2 - 1 / count),
  };
}

/**
 * Permutations take every unit to be as noisy as any other. Where those that matter most are noisier, the statistic's
 * variance is raised by this factor: fully where the ratios are well known, and hardly at all where a few rows decide them.
 */
export function varianceFactor(ratios: readonly VarianceRatio[]): number {
  let excess = 0;
  let noise = 0;
  for (const own of ratios) {
    excess += (own.ratio - 1) / (1 + (own.noise / HALF_TRUSTED) ** 4) / ratios.length;
    noise += own.noise / ratios.length;
  }
  // An estimated variance makes the tails heavier, as in Welch's test.
  if (excess > 0) return 1 + excess * (1 + 2 * Math.min(noise, HALF_TRUSTED));
  return noise < KNOWN ? 1 + excess : 1;
}
