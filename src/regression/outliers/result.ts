import type { Outliers } from '../types.js';

export function emptyOutliers(rows: number): Outliers {
  const [score, p, observed, expected] = [0, 1, 2, 3].map(() => new Float64Array(rows));
  return { score, p, part: new Uint32Array(rows), observed, expected };
}
