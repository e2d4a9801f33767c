import { TESTED_SUM_TOLERANCE } from '../../batch/limits.js';
import type { FloatArray } from '../../batch/types.js';

/** Terms join the total in runs of 256, which keeps long sums accurate. */
const RUN_END = 255;

/** Fills `shares` with the row divided by its sum, and says whether the row is valid. Positive entries stay positive. */
export function readShares(x: FloatArray, start: number, close: boolean, shares: Float64Array, scale = 1): boolean {
  const parts = shares.length;
  let sum = 0;
  let run = 0;
  for (let i = 0; i < parts; i++) {
    if (!(x[start + i] >= 0)) return false;
    run += x[start + i] * scale;
    if ((i & RUN_END) === RUN_END) {
      sum += run;
      run = 0;
    }
  }
  sum += run;
  // A power of two scales exactly, and only an infinite entry overflows twice.
  if (sum === Infinity) return close && scale === 1 && readShares(x, start, close, shares, 2 ** -100);
  if (close ? sum === 0 : Math.abs(sum - 1) > TESTED_SUM_TOLERANCE) return false;
  const slack = 4 / scale;
  for (let i = 0; i < parts; i++) {
    const amount = x[start + i];
    const share = (amount * scale) / sum;
    // Asks whether the share has underflowed without asking whether it is 0, which no processor could predict.
    shares[i] = share * sum * slack < amount ? Number.MIN_VALUE : share;
  }
  return true;
}
