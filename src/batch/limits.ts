export const MIN_PARTS = 2;
export const MAX_PARTS = 65_536;

/** The most parameter values (rows × parts) that `allPairs` keeps solved at once. */
export const MAX_PAIRED_VALUES = 2 ** 20;

/** How far apart a row's finite logits may be, as float32 holds it, so that both back ends draw one line. */
export const MAX_SPREAD = Math.fround(1e30);

/** A smaller positive mean would need logits further apart than that. */
export const SMALLEST_MEAN = 1e-30;

export const SMALLEST_FLOAT32 = 2 ** -149;

/** A covariance matrix has to fit in one binding, and all those of a call in 4 GiB of float32. */
export const MAX_COVARIANCE_PARTS = 4096;
export const MAX_COVARIANCE_VALUES = 2 ** 30;

/** The shaders count a row's draws with 32 bits. */
export const MAX_DRAWS = 2 ** 31;

/** How far from 1 a row of x may sum without `close`. */
export const SUM_TOLERANCE = 0.0125;

/** What the back ends test: rounding must not reject a sum that is just on the stated line. */
export const TESTED_SUM_TOLERANCE = SUM_TOLERANCE + 2e-6;

/** Why a row is invalid, as `kernel.encode` writes it to `status`. */
export const RowStatus = {
  valid: 0,
  /** NaN, +Infinity or a negative `lambda`. */
  badParameter: 1,
  /** Every part is absent. */
  noPart: 2,
  /** Finite logits more than 1e30 apart, or a mean that would need them. */
  spread: 3,
  /** NaN, an infinity or a negative number in `x`. */
  badX: 4,
  /** `x` sums to 0, or to something other than 1 without `close`. */
  badSum: 5,
  /** NaN or a magnitude above 1e30 in `vector` or `t`. */
  badVector: 6,
  /** The sampler gave up, which only a faulty driver can cause. */
  noDraw: 7,
} as const;

export function isTooWide(spread: number): boolean {
  return Math.fround(spread) > MAX_SPREAD;
}

/** Finite, and no larger than a spread of logits may be. */
export function isModerate(value: number): boolean {
  return Math.fround(Math.abs(value)) <= MAX_SPREAD;
}
