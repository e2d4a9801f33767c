// Logarithms, exponentials and phases, each good to about one unit in the last place.
import { abs, all, exponentOf, FLOAT32, keep, mantissaOf, max, not, round, select, twoTo } from '../lanes.js';

const LN_2: f64 = Math.LN2;
export const SMALLEST_POSITIVE: f64 = FLOAT32 ? 1.401298464324817e-45 : 5e-324;
export const SMALLEST_NORMAL: f64 = FLOAT32 ? 1.1754943508222875e-38 : 2.2250738585072014e-308;

export function isFiniteNumber(value: Lanes): Mask {
  return abs(value) < all(Infinity);
}

export function isNotANumber(value: Lanes): Mask {
  return not(value <= all(Infinity));
}

/** a + b y + c y² + rest y³ */
export function cubic(y: Lanes, a: f64, b: f64, c: f64, rest: Lanes): Lanes {
  return all(a) + y * (all(b) + y * (all(c) + y * rest));
}

/** (2 atanh z − 2z) / z³, for |z| up to 0.18. */
export function atanhExcess(z: Lanes): Lanes {
  const y = z * z;
  if (FLOAT32) return cubic(y, 2 / 3, 2 / 5, 2 / 7, all(2 / 9));
  // In three runs, which the processor can work on at once.
  const cube = y * y * y;
  const first = all(2 / 3) + y * (all(2 / 5) + y * all(2 / 7));
  const middle = all(2 / 9) + y * (all(2 / 11) + y * all(2 / 13));
  return first + cube * (middle + cube * cubic(y, 2 / 15, 2 / 17, 2 / 19, all(2 / 21)));
}

/** log(a / b), for a ratio from 0.7 to 1.43. */
function logOfNearRatio(a: Lanes, b: Lanes): Lanes {
  const z = (a - b) / (a + b);
  return z + z + z * z * z * atanhExcess(z);
}

/** log(value × 2^octaves), for a positive, normal value. */
export function logScaled(value: Lanes, octaves: Lanes): Lanes {
  return (exponentOf(value) + octaves) * all(LN_2) + logOfNearRatio(mantissaOf(value), all(1));
}

/** For a positive, normal value. */
export function log(value: Lanes): Lanes {
  return logScaled(value, all(0));
}

/** By how many octaves a number must be raised to be normal. */
function liftOf(value: Lanes): Lanes {
  return keep(value < all(SMALLEST_NORMAL), all(64));
}

function lifted(value: Lanes): Lanes {
  return value * select(value < all(SMALLEST_NORMAL), all(2 ** 64), all(1));
}

/** For a value that may be subnormal. */
export function logOfPositive(value: Lanes): Lanes {
  return logScaled(lifted(value), -liftOf(value));
}

/** log(2^octaves × a / b), for a ratio of two mantissas. */
export function logOfMantissas(a: Lanes, b: Lanes, octaves: Lanes): Lanes {
  const above = a > all(Math.SQRT2) * b;
  const below = b > all(Math.SQRT2) * a;
  const carry = keep(above, all(1)) - keep(below, all(1));
  return (octaves + carry) * all(LN_2) + logOfNearRatio(a + keep(below, a), b + keep(above, b));
}

/** log(a / b) for any positive, finite numbers. It keeps its digits when they are near, and is 0 only if they are equal. */
export function logRatio(a: Lanes, b: Lanes): Lanes {
  const octaves = exponentOf(lifted(a)) - liftOf(a) - (exponentOf(lifted(b)) - liftOf(b));
  return logOfMantissas(mantissaOf(lifted(a)), mantissaOf(lifted(b)), octaves);
}

/** The power of two nearest to exp(x). */
export function octavesOfExp(x: Lanes): Lanes {
  return round(x * all(1 / LN_2));
}

/** exp(x) / 2^octavesOfExp(x), by a Padé approximant. */
export function mantissaOfExp(x: Lanes): Lanes {
  const octaves = octavesOfExp(x);
  // The first part of log 2 is so short that its multiples are exact.
  const r = x - octaves * all(0.693359375) + octaves * all(2.1219444005469057e-4);
  const y = r * r;
  const even = FLOAT32 ? all(10) + y : all(665280) + y * (all(75600) + y * (all(840) + y));
  const odd = r * (FLOAT32 ? all(5) + y * all(1 / 12) : all(332640) + y * (all(10080) + y * all(42)));
  return all(1) + (odd + odd) / (even - odd);
}

/** It is 0 below the normal numbers. */
export function exp(x: Lanes): Lanes {
  const bounded = max(x, all(-1000));
  return mantissaOfExp(bounded) * twoTo(octavesOfExp(bounded));
}

/** exp(j × angle), which `findPhase` sets. */
export let phaseRe: Lanes = all(1);
export let phaseIm: Lanes = all(0);

export function findPhase(angle: Lanes): void {
  const quarters = round(angle * all(2 / Math.PI));
  // The first two parts of π / 2 are so short that their multiples are exact.
  const r =
    angle - quarters * all(1.5703125) - quarters * all(4.837512969970703e-4) - quarters * all(7.549789954891882e-8);
  const y = r * r;
  const sineTail = FLOAT32
    ? all(1 / 362880)
    : cubic(y, 1 / 362880, -1 / 39916800, 1 / 6227020800.0, all(-1 / 1307674368000.0) + y * all(1 / 355687428096000.0));
  const cosineTail = FLOAT32
    ? all(1 / 40320) - y * all(1 / 3628800)
    : cubic(y, 1 / 40320, -1 / 3628800, 1 / 479001600, all(-1 / 87178291200.0) + y * all(1 / 20922789888000.0));
  const sine = r + r * y * cubic(y, -1 / 6, 1 / 120, -1 / 5040, sineTail);
  const cosine = all(1) + y * cubic(y, -1 / 2, 1 / 24, -1 / 720, cosineTail);
  // From −2 to 2 quarter turns, whose own cosine and sine are 0 or ±1.
  const turn = quarters - all(4) * round(quarters * all(0.25));
  const turnRe = all(1) - abs(turn);
  const turnIm = turn * (all(2) - abs(turn));
  phaseRe = cosine * turnRe - sine * turnIm;
  phaseIm = cosine * turnIm + sine * turnRe;
}
