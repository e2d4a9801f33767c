// Which coefficients the data do not determine.

import { scatter } from '../../util/scatter.js';
import type { Design } from '../design/design.js';
import { whiteningOf } from '../prepare.js';
import type { Rows } from '../rows.js';
import type { Cells } from '../solver/separation.js';
import { dot } from '../vectors.js';
import { ownUnits } from './coefficients.js';

/** Whether each term moves along the directions that rows with these weights leave open. Undefined if there are none. */
export function openTerms(design: Design, rows: Rows, weights: Float64Array): boolean[] | undefined {
  const factor = whiteningOf(rows, weights);
  const dropped = factor.dropped();
  if (dropped.length === 0) return undefined;
  // An arbitrary mixture of the directions moves whatever any of them does.
  const direction = factor.nullVector(dropped, (term) => 1 + scatter(term));
  const intercept = ownUnits(design, 0);
  return design.terms.map(({ place }, term) =>
    term === 0
      ? Math.abs(dot(intercept, direction)) > 1e-7 * Math.sqrt(dot(intercept, intercept))
      : Math.abs(direction[place]) > 1e-7,
  );
}

/** The same for each part that has separated cells. If its other cells would fix all its terms, it moves with other parts, and all are open. */
export function openBySeparation(design: Design, rows: Rows, separated: Cells | undefined): (boolean[] | undefined)[] {
  return Array.from({ length: rows.parts }, (_, part) => {
    const weights = separated && rows.weights.map((weight, row) => weight * (1 - separated[row * rows.parts + part]));
    return weights?.includes(0) ? (openTerms(design, rows, weights) ?? design.terms.map(() => true)) : undefined;
  });
}
