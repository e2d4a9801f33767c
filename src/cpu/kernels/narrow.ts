// Turns rows of float64 into rows of reals. Rounding them as they are would lose the differences between logits under a
// large offset, and turn tiny or huge numbers into zeros and infinities, which mean something else.
import { loadFloat64, REAL_BYTES, storeReal } from './lanes.js';
import { SMALLEST_POSITIVE } from './lib/elementary.js';
import { addressOf, closes, parts } from './lib/job.js';
import { Port } from './ports.js';

/** A gap that is too wide to be valid, and yet finite. */
const TOO_WIDE: f64 = 2e30;

function largestOf(row: i32, rowBytes: i32): f64 {
  let largest = loadFloat64(row);
  for (let at = row + 8; at < row + rowBytes; at += 8) if (loadFloat64(at) > largest) largest = loadFloat64(at);
  return largest;
}

/** Writes each row less its top logit, which goes to the port `tops`. */
export function narrowLogits(from: i32, to: i32, rows: i32): void {
  const rowBytes = 8 * parts;
  for (let row = 0, tops = addressOf(Port.tops, 0, 0); row < rows; row++) {
    const top = largestOf(from, rowBytes);
    storeReal(tops + row * REAL_BYTES, top);
    for (const end = from + rowBytes; from < end; from += 8, to += REAL_BYTES) {
      const logit = loadFloat64(from);
      // Adding so little changes no gap that float32 can hold.
      const gap = top - logit + (logit < top ? SMALLEST_POSITIVE : 0);
      storeReal(to, gap > TOO_WIDE && logit > -Infinity ? -TOO_WIDE : -gap);
    }
  }
}

/** Rows that are to be closed are divided by their largest entries. */
export function narrowShares(from: i32, to: i32, rows: i32): void {
  const rowBytes = 8 * parts;
  for (let row = 0; row < rows; row++) {
    const divisor = closes ? Math.abs(largestOf(from, rowBytes)) : 1;
    for (const end = from + rowBytes; from < end; from += 8, to += REAL_BYTES) {
      const amount = loadFloat64(from);
      const share = amount / divisor;
      storeReal(to, amount < 0 ? NaN : share < SMALLEST_POSITIVE && amount > 0 ? SMALLEST_POSITIVE : share);
    }
  }
}
