// The likelihood needs only the sums Σ weight × z × x. So rows with the same terms can be fitted as one, with their mean shares
// and their total weight. A model of one factor then has as many rows as levels.
import type { Values } from '../design/design.js';
import { type Rows, subsetOf } from '../rows.js';
import type { Predictor } from '../types.js';
import type { Cells } from './separation.js';

export interface Pooled {
  rows: Rows;
  /** From cells of the pooled rows to those of all the rows. */
  spread(cells: Cells): Cells;
}

/** Undefined if there are numbers among the predictors, or more than `most` combinations of levels. */
export function pooled(rows: Rows, predictors: Predictor[], values: Values, most: number): Pooled | undefined {
  const { length, parts } = rows;
  const pools = new Int32Array(length);
  let firsts = [0];
  for (const [i, { levels }] of predictors.entries()) {
    if (!levels) return undefined;
    const known = new Map<number, number>();
    firsts = [];
    for (let row = 0; row < length && firsts.length <= most; row++) {
      const key = pools[row] * levels.length + values[i][row];
      if (!known.has(key)) known.set(key, firsts.push(row) - 1);
      pools[row] = known.get(key) as number;
    }
    if (firsts.length > most) return undefined;
  }
  const [x, weights] = [new Float64Array(firsts.length * parts), new Float64Array(firsts.length)];
  for (let row = 0; row < length; row++) weights[pools[row]] += rows.weights[row];
  for (let row = 0, at = 0; row < length; row++) {
    const share = rows.weights[row] / weights[pools[row]];
    for (let part = 0; part < parts; part++) x[pools[row] * parts + part] += share * rows.x[at++];
  }
  return {
    rows: { ...subsetOf(rows, Int32Array.from(firsts), new Float64Array(firsts.length).fill(1)), x, weights },
    spread(cells) {
      const all = new Uint8Array(length * parts);
      for (const [row, pool] of pools.entries()) all.set(cells.subarray(pool * parts, (pool + 1) * parts), row * parts);
      return all;
    },
  };
}
