// The columns of polynomials and splines.
import { ArrowMatrix, Layout } from '../arrow.js';
import type { Variable } from '../types.js';

/** The natural cubic spline that is 1 at one knot and 0 at the others. Beyond the outer knots it is a straight line. */
function cardinalSpline(knots: number[], peak: number): (value: number) => number {
  const last = knots.length - 1;
  const gaps = knots.slice(1).map((knot, i) => knot - knots[i]);
  const slopes = gaps.map((gap, i) => (Number(i + 1 === peak) - Number(i === peak)) / gap);
  const system = new ArrowMatrix(Layout.dense(last - 1));
  for (let i = 0; i < last - 1; i++) {
    system.addToDiagonal(i, (gaps[i] + gaps[i + 1]) / 3);
    if (i < last - 2) system.entries[i * last + 1] = gaps[i + 1] / 6;
  }
  const bends = Float64Array.from(slopes.slice(1), (slope, i) => slope - slopes[i]);
  const curvatures = [0, ...system.factor(0).solve(bends), 0];
  return (value) => {
    let i = 0;
    while (i < last - 1 && value > knots[i + 1]) i++;
    const along = (value - knots[i]) / gaps[i];
    const inside = Math.min(1, Math.max(0, along));
    const cubic = (share: number, within: number): number => within ** 3 + 3 * within ** 2 * (share - within) - share;
    const bend = curvatures[i] * cubic(1 - along, 1 - inside) + curvatures[i + 1] * cubic(along, inside);
    return Number(i === peak) + along * gaps[i] * slopes[i] + (bend * gaps[i] ** 2) / 6;
  };
}

/** One function for each column of a polynomial or a spline. Undefined for any other variable. */
export function basisOf({ polynomial, knots }: Variable): ((value: number) => number)[] | undefined {
  if (knots) return knots.slice(1).map((_, i) => cardinalSpline(knots, i + 1));
  if (!polynomial) return undefined;
  const { degree, centre, scale } = polynomial;
  return Array.from({ length: degree }, (_, i) => (value: number) => ((value - centre) / scale) ** (i + 1));
}

/** Knots at evenly spaced quantiles, as R's `ns` has them, or of the distinct values if those would coincide. */
export function knotsFor(values: Float64Array, columns: number): number[] | undefined {
  const quantiles = (sorted: Float64Array): number[] =>
    Array.from({ length: columns + 1 }, (_, i) => {
      const place = (i * (sorted.length - 1)) / columns;
      return sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]);
    });
  const sorted = values.toSorted();
  const distinct = sorted.filter((value, i) => value !== sorted[i - 1]);
  if (distinct.length <= columns) return undefined;
  const knots = quantiles(sorted);
  return new Set(knots).size === knots.length ? knots : quantiles(distinct);
}
