// Of very many rows, a weighted sample serves for all but the estimates themselves.

import { scatter } from '../util/scatter.js';
import type { ArrowFactor } from './arrow.js';
import { meanShares, type Rows, squaredDistances, subsetOf } from './rows.js';
import { indicesWhere, sumOf } from './vectors.js';

/** A sample has about so many rows of each level and for each part, or all that there are. */
const ROWS_FOR_EACH = 100;

export class Sampler {
  private readonly rows: Rows;
  private importance: Float64Array | undefined;
  private readonly whitening: ArrowFactor;

  constructor(rows: Rows, whitening: ArrowFactor) {
    this.rows = rows;
    this.whitening = whitening;
  }

  /** About `size` rows, and those that matter most besides. It is all the rows if they are not many more. */
  take(size: number): Rows {
    const { rows } = this;
    if (rows.length <= 2 * size) return rows;
    this.importance ??= this.weigh();
    const { importance } = this;
    const chanceOf = (row: number): number =>
      Math.min(1, Math.max((size * rows.weights[row]) / rows.length, ROWS_FOR_EACH * importance[row]));
    const chosen = indicesWhere(rows.length, (row) => scatter(row) < chanceOf(row));
    if (2 * chosen.length > rows.length) return rows;
    return subsetOf(
      rows,
      chosen,
      Float64Array.from(chosen, (row) => 1 / chanceOf(row)),
    );
  }

  /** Each row's leverage, or its share of some part's total if that is more. */
  private weigh(): Float64Array {
    const { length, x, parts, weights } = this.rows;
    const total = sumOf(weights);
    const inverseTotals = meanShares(this.rows).map((mean) => (mean > 0 ? 1 / (mean * total) : 0));
    const importance = squaredDistances(this.rows, this.whitening);
    for (let row = 0; row < length; row++) {
      let most = importance[row];
      for (let part = 0; part < parts; part++) {
        const share = x[row * parts + part] * inverseTotals[part];
        if (share > most) most = share;
      }
      importance[row] = weights[row] * most;
    }
    return importance;
  }
}
