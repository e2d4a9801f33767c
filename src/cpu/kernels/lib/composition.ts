// Checks rows of x and vectors, and weighs shares against gaps.
import { abs, all, any, both, get, maskOf, max, min, not, select, set } from '../lanes.js';
import { Port } from '../ports.js';
import { SMALLEST_POSITIVE } from './elementary.js';
import { anyOverLanes } from './group.js';
import { closes, isModerate, sumTolerance } from './job.js';
import { LANES_BYTES } from './memory.js';
import { finishSum, readRows, scratch, steps, sumOf } from './rows.js';

/** 2⁻¹⁰⁰, which scales exactly, and by so much that only an infinite entry overflows a sum again. */
const SHRINK: f64 = 7.888609052210118e-31;

/** Fills `shares` with the rows of x divided by their sums, and says which are invalid. Positive entries stay positive. */
export function readShares(shares: i32): Mask {
  const count = steps;
  readRows(Port.x, shares, 0);
  let sum = sumOf(shares);
  const scale = select(sum < all(Infinity), all(1), all(SHRINK));
  if (any(sum === all(Infinity))) {
    for (let i = 0; i < count; i++) set(scratch, i, get(shares, i) * scale);
    sum = sumOf(scratch);
  }
  let valid = closes ? both(sum > all(0), sum < all(Infinity)) : abs(sum - all(1)) <= all(sumTolerance);
  for (let i = 0; i < count; i++) {
    const amount = get(shares, i);
    valid = both(valid, amount >= all(0));
    set(shares, i, max((amount * scale) / sum, min(amount, all(SMALLEST_POSITIVE))));
  }
  return anyOverLanes(not(valid));
}

/** Says which rows are invalid. */
export function readVector(vector: i32): Mask {
  readRows(Port.vector, vector, 0);
  let valid = maskOf(true);
  for (let i = 0, count = steps; i < count; i++) valid = both(valid, isModerate(get(vector, i)));
  return anyOverLanes(not(valid));
}

/** Σ gap × share: infinite if any share falls on an absent part. */
export function meanGap(shares: i32, gaps: i32): Lanes {
  const zero = all(0);
  let sum = zero;
  let lost = zero;
  for (let at = 0, end = steps * LANES_BYTES; at < end; at += 4 * LANES_BYTES) {
    const share = shares + at;
    const gap = gaps + at;
    // Each maximum drops the NaN that is 0 × ∞.
    const left = max(zero, get(share, 0) * get(gap, 0)) + max(zero, get(share, 1) * get(gap, 1));
    const right = max(zero, get(share, 2) * get(gap, 2)) + max(zero, get(share, 3) * get(gap, 3));
    const next = sum + (left + right);
    lost += sum - next + (left + right);
    sum = next;
  }
  return finishSum(sum, lost);
}

export function dot(a: i32, b: i32): Lanes {
  for (let i = 0, count = steps, to = scratch; i < count; i++) set(to, i, get(a, i) * get(b, i));
  return sumOf(scratch);
}
