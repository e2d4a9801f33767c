// The continuous Bernoulli in closed form: two parts with logits (a, 0), and x the first part's share.
// An infinite logit puts all the mass at one end.
import { abs, all, both, either, FLOAT32, keep, max, min, nanWhere, not, select, sqrt } from '../lanes.js';
import { atanhExcess, cubic, exp, isFiniteNumber, log, logOfPositive, logRatio } from './elementary.js';
import { isModerate } from './job.js';
import { isNear } from './near.js';

/** Below this gap the closed forms cancel, and series take over. */
const SERIES_GAP: f64 = 3;

/** exp of a larger logit may overflow. */
const LARGE_LOGIT: f64 = FLOAT32 ? 80 : 700;

export function isFraction(value: Lanes): Mask {
  return both(value >= all(0), value <= all(1));
}

/** The logit of a parameter, or NaN if it is invalid. */
export function logitOf(given: Lanes, logits: boolean): Lanes {
  if (logits) return nanWhere(not(either(isModerate(given), abs(given) === all(Infinity))), given);
  // p / (1 − p) = (1 + z) / (1 − z), where z is exact near ½ and 1 − p is not.
  const z = given + given - all(1);
  const inside = select(abs(z) < all(0.17), z + z + z * z * z * atanhExcess(z), logRatio(given, all(1) - given));
  const logit = select(both(given > all(0), given < all(1)), inside, z * all(Infinity));
  return nanWhere(not(isFraction(given)), logit);
}

/** (sinh h − h) / h³, at y = h². */
function sinhExcess(y: Lanes): Lanes {
  const tail = FLOAT32
    ? all(0)
    : cubic(y, 1 / 1307674368000.0, 1 / 355687428096000.0, 1 / 1.21645100408832e17, all(2e-20));
  return cubic(y, 1 / 6, 1 / 120, 1 / 5040, cubic(y, 1 / 362880, 1 / 39916800, 1 / 6227020800.0, tail));
}

/** (h cosh h − sinh h) / h³, at y = h². */
function bend(y: Lanes): Lanes {
  const tail = FLOAT32
    ? all(0)
    : cubic(y, 14 / 1307674368000.0, 16 / 355687428096000.0, 18 / 1.21645100408832e17, all(4e-19));
  return cubic(y, 2 / 6, 4 / 120, 6 / 5040, cubic(y, 8 / 362880, 10 / 39916800, 12 / 6227020800.0, tail));
}

// The next four are of the part with the lower logit, whose share has the density exp(−gap y) / Z on [0, 1].
// Each takes the gap's decay, so that they can share it.

/** exp(−gap / 2) where the series apply, and exp(−gap) elsewhere. */
export function decayAt(gap: Lanes): Lanes {
  return exp(gap * select(gap < all(SERIES_GAP), all(-0.5), all(-1)));
}

/** Z = (1 − exp(−gap)) / gap */
export function normalizerAt(gap: Lanes, decay: Lanes): Lanes {
  const y = all(0.25) * gap * gap;
  return select(gap < all(SERIES_GAP), decay * (all(1) + y * sinhExcess(y)), (all(1) - decay) / gap);
}

export function lowerMeanAt(gap: Lanes, decay: Lanes): Lanes {
  const y = all(0.25) * gap * gap;
  const series = all(0.5) - (all(0.25) * gap * bend(y)) / (all(1) + y * sinhExcess(y));
  return select(gap < all(SERIES_GAP), series, all(1) / gap - decay / (all(1) - decay));
}

export function varianceAt(gap: Lanes, decay: Lanes): Lanes {
  const y = all(0.25) * gap * gap;
  const excess = sinhExcess(y);
  const sinhOverH = all(1) + y * excess;
  const series = (all(0.25) * excess * (all(1) + sinhOverH)) / (sinhOverH * sinhOverH);
  const inverse = all(1) / gap;
  return select(gap < all(SERIES_GAP), series, inverse * inverse - decay / ((all(1) - decay) * (all(1) - decay)));
}

/** log Z − top, which is 0 if all the mass is at one end. */
export function logAboveTopAt(gap: Lanes, decay: Lanes): Lanes {
  return keep(isFiniteNumber(gap), log(normalizerAt(gap, decay)));
}

export function cdfAt(a: Lanes, decay: Lanes, x: Lanes): Lanes {
  const below = abs(a) * x;
  const falling = (x * normalizerAt(below, decayAt(below))) / normalizerAt(abs(a), decay);
  const inside = keep(isFiniteNumber(a), min(falling * exp(max(a, all(0)) * (x - all(1))), all(1)));
  return select(either(x === all(1), a === all(-Infinity)), all(1), inside);
}

/** log(1 + u (exp(a) − 1)) / a */
export function quantileAt(a: Lanes, decay: Lanes, u: Lanes): Lanes {
  const rising = a > all(0);
  const large = a > all(LARGE_LOGIT);
  const tail = select(abs(a) < all(SERIES_GAP), decay * decay, decay);
  const slope = u * (normalizerAt(abs(a), decay) / select(rising, tail, all(1)));
  const y = a * slope;
  const logarithm = logOfPositive(select(large, u + tail, select(rising, all(1) + y, all(1) - u + u * tail)));
  const z = y / (all(2) + y);
  const series = (slope * (all(2) + z * z * atanhExcess(z))) / (all(2) + y);
  const far = logarithm / a + keep(large, all(1));
  const inside = min(max(select(abs(y) < all(0.29), series, far), all(0)), all(1));
  return select(isFiniteNumber(a), select(either(u === all(0), u === all(1)), u, inside), keep(rising, all(1)));
}

/** KL from logit a to logit b. */
export function divergenceAt(a: Lanes, decay: Lanes, b: Lanes): Lanes {
  const own = logAboveTopAt(abs(a), decay);
  // Measured from the end that a favours, so that a large logit does not cancel.
  const towards = select(a > all(0), all(-1), all(1));
  const other = logAboveTopAt(abs(b), decayAt(abs(b)));
  const direct = max(all(0), towards * b) + (other - own) - towards * (b - a) * lowerMeanAt(abs(a), decay);
  // Past a gap of 50 the variance is 1 / gap², which could underflow on its own.
  const gap = abs(a + (b - a) * all(1 / 3));
  const spread = (b - a) * select(gap > all(50), all(1) / gap, sqrt(varianceAt(gap, decayAt(gap))));
  const finite = select(isNear(direct, -own), all(0.5) * spread * spread, direct);
  return select(both(isFiniteNumber(a), isFiniteNumber(b)), finite, keep(a !== b, all(Infinity)));
}
