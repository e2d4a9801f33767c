// Checks rows of parameters, and measures each logit's gap below the top one. An absent part's gap is infinite.
import {
  all,
  any,
  both,
  either,
  exponentOf,
  get,
  mantissaOf,
  maskOf,
  max,
  min,
  nanWhere,
  not,
  select,
  set,
} from '../lanes.js';
import { isFiniteNumber, logOfMantissas, logOfPositive, logRatio, SMALLEST_NORMAL } from './elementary.js';
import { anyOverLanes, maxOverLanes, minOverLanes } from './group.js';
import { largestMagnitude } from './job.js';
import { partNumbers, steps } from './rows.js';

/** The parameter of an absent part. */
export function absentIn(logits: boolean): f64 {
  return logits ? -Infinity : 0;
}

export function isPresent(gap: Lanes): Mask {
  return gap < all(Infinity);
}

/** Sets the gaps from weights, and says which rows have none that is negative or NaN. */
function measureWeights(given: i32, gaps: i32, highest: Lanes): Mask {
  const zero = all(0);
  const topMantissa = mantissaOf(highest);
  const topExponent = exponentOf(highest);
  let valid = maskOf(true);
  for (let i = 0, count = steps; i < count; i++) {
    const weight = get(given, i);
    const present = weight > zero;
    // The two ways give the same bits for normal numbers.
    const gap = any(both(present, weight < all(SMALLEST_NORMAL)))
      ? logRatio(highest, weight)
      : logOfMantissas(topMantissa, mantissaOf(weight), topExponent - exponentOf(weight));
    set(gaps, i, select(present, gap, all(Infinity)));
    valid = both(valid, weight >= zero);
  }
  return valid;
}

/** Returns each row's highest parameter, or NaN if the row is invalid. */
export function measureGaps(given: i32, gaps: i32, logits: boolean): Lanes {
  const count = steps;
  const absent = all(absentIn(logits));
  let highest = absent;
  // From both ends, which halves the chain of maxima.
  for (let i = 0, k = count - 1; i <= k; i++, k--) highest = max(highest, max(get(given, i), get(given, k)));
  highest = maxOverLanes(highest);
  let valid = both(highest > absent, isFiniteNumber(highest));
  if (logits) {
    const widest = largestMagnitude;
    for (let i = 0; i < count; i++) {
      const logit = get(given, i);
      set(gaps, i, highest - logit);
      valid = both(valid, either(highest - logit <= widest, logit === absent));
    }
  } else {
    valid = both(valid, measureWeights(given, gaps, highest));
  }
  return nanWhere(anyOverLanes(not(valid)), highest);
}

export function topLogit(highest: Lanes, logits: boolean): Lanes {
  return logits ? highest : logOfPositive(highest);
}

/** Turns depths, which are minus the logits with any offset, into gaps. Returns the least depth. */
export function depthsToGaps(depths: i32): Lanes {
  const count = steps;
  let least = all(Infinity);
  for (let i = 0, k = count - 1; i <= k; i++, k--) least = min(least, min(get(depths, i), get(depths, k)));
  least = minOverLanes(least);
  for (let i = 0; i < count; i++) set(depths, i, get(depths, i) - least);
  return least;
}

/** The first part whose gap is 0. */
export function findTopPart(gaps: i32): Lanes {
  let first = all(Infinity);
  for (let i = steps - 1; i >= 0; i--) first = select(get(gaps, i) === all(0), get(partNumbers, i), first);
  return minOverLanes(first);
}
