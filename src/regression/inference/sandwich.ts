// Sandwich errors for functions of one part's mean. They come from that part's own block of the information, so that their
// time is linear in the parts. That is exact for two parts or for one factor, and close otherwise.
import { ArrowFactor, ArrowMatrix, type Layout } from '../arrow.js';
import type { Terms } from '../design/design.js';
import type { Moments } from '../links.js';
import type { MeanErrors } from '../types.js';
import { dot, sumOf } from '../vectors.js';
import { powerSums } from './moments.js';
import { FULL_LEVERAGE, type Influence, type Projection } from './projection.js';
import { reach95 } from './tails.js';
import { UnitSum, type Units } from './units.js';

/** A mean that rests on fewer units than this has no interval. */
const FEWEST_UNITS = 1.25;

export interface Uncertainty {
  variance: number;
  degreesOfFreedom: number;
}

/** Satterthwaite's degrees of freedom for a sum of squares, from that sum and the sum of the fourth powers. */
export function degreesOfSquares(squares: number, fourths: number): number {
  return fourths > 0 ? (2 * squares * squares) / fourths : Infinity;
}

/** About the share of the rows that carry these residuals, which are times the weights. It is 2/3 for normal ones. */
export function carryingShare(residuals: Float64Array, copies: Float64Array): number {
  const { second, fourth } = powerSums(
    residuals.map((residual, row) => residual / copies[row]),
    copies,
  );
  return Math.min(1, degreesOfSquares(second, fourth) / sumOf(copies));
}

/** HC2, and its like for clusters. `residuals` are times the weights. */
export function uncertaintyOf(
  influence: Influence,
  { count, members, starts, copies }: Units,
  residuals: Float64Array,
): Uncertainty | undefined {
  const { influences, leverages, total, supported, effectiveUnits, isBlind } = influence;
  if (isBlind) return undefined;
  let squares = 0;
  let fourths = 0;
  for (let unit = 0; unit < count; unit++) {
    if (leverages[unit] > FULL_LEVERAGE) continue;
    let score = 0;
    for (let i = starts[unit]; i < starts[unit + 1]; i++) score += influences[i] * residuals[members[i]];
    const square = (score * score) / (copies[unit] * (1 - leverages[unit]));
    squares += square;
    fourths += (square * square) / copies[unit];
  }
  const degreesOfFreedom = Math.max(1, Math.min(effectiveUnits * influence.seen, degreesOfSquares(squares, fourths)));
  return { variance: (squares * total) / supported, degreesOfFreedom };
}

export function meanErrorsOf(
  { rows, factor, leverages }: Projection,
  units: Units,
  residuals: Float64Array,
  floor: number,
): MeanErrors {
  const { layout } = rows;
  const [meat, sum, row] = [new ArrowMatrix(layout), new UnitSum(layout), new Float64Array(layout.width)];
  let squares = 0;
  let fourths = 0;
  for (let unit = 0; unit < units.count; unit++) {
    const weight = 1 / (units.copies[unit] * (leverages[unit] > FULL_LEVERAGE ? 1 : 1 - leverages[unit]));
    sum.set(rows, units, unit, residuals);
    for (const group of sum.groups) {
      sum.write(group, row);
      meat.addOuter(group, row, 0, weight, 0, layout.local);
    }
    meat.addOuter(0, row, 0, weight, layout.local);
    const square = weight * sum.squaredLength();
    squares += square;
    fourths += (square * square) / units.copies[unit];
  }
  const count = sumOf(units.copies);
  return {
    factor: Array.from(factor.entries),
    meat: Array.from(meat.entries),
    degreesOfFreedom: Math.min(count, degreesOfSquares(squares, fourths)),
    unitsPerWeight: count / sumOf(rows.weights),
    floor,
  };
}

/** Rows at which a model is evaluated. */
export interface Points {
  terms: Terms;
  moments: Moments;
}

/**
 * A function that writes the 95% intervals of rows' means. They are symmetric in the log-odds, and so stay between 0 and 1.
 * `edges` are the same rows, held at the edge of the data. A forecast's error rests on as many units as the error there does.
 */
export function meanIntervals(
  errors: readonly MeanErrors[],
  layout: Layout,
): (points: Points, edges: Points, lower: Float64Array, upper: Float64Array) => void {
  const factors = errors.map(({ factor }) => new ArrowFactor(layout, Float64Array.from(factor)));
  const meats = errors.map(({ meat }) => new ArrowMatrix(layout, Float64Array.from(meat)));
  const white = new Float64Array(layout.width);
  const whiten = ({ groups, z }: Terms, row: number, part: number): void => {
    for (let slot = 0; slot < white.length; slot++) white[slot] = z[row * white.length + slot];
    factors[part].whitenRow(groups[row], white);
  };
  return (points, edges, lower, upper) => {
    const [{ length, groups }, { mean, slope }] = [points.terms, points.moments];
    for (let row = 0, at = 0; row < length; row++) {
      for (let part = 0; part < errors.length; part++, at++) {
        const { degreesOfFreedom, unitsPerWeight, floor } = errors[part];
        whiten(edges.terms, row, part);
        const units = unitsPerWeight / (edges.moments.slope[at] * dot(white, white));
        if (points !== edges) whiten(points.terms, row, part);
        const se = slope[at] * Math.sqrt(Math.max(0, meats[part].quadraticForm(groups[row], white)));
        const reach = reach95(Math.max(1, Math.min(degreesOfFreedom, units - 1)) || 1);
        const holds = units >= FEWEST_UNITS && mean[at] > floor && se > 1e-9 * slope[at];
        const [odds, factor] = [
          (1 - mean[at]) / mean[at],
          holds ? Math.exp((reach * se) / (mean[at] * (1 - mean[at]))) : NaN,
        ];
        lower[at] = 1 / (1 + odds * factor);
        upper[at] = 1 / (1 + odds / factor);
      }
    }
  };
}
