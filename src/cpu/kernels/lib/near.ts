import { all, FLOAT32, max, sqrt } from '../lanes.js';

/** The formula for near rows is off by KL² / 3 at most, and the direct one by rounding on the scale of log Z. */
export function isNear(divergence: Lanes, scale: Lanes): Mask {
  return divergence < sqrt(all(FLOAT32 ? 3e-6 : 3e-13) * max(all(1), scale));
}
