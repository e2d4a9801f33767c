import erfinv from '@stdlib/math-base-special-erfinv';
import gammainc from '@stdlib/math-base-special-gammainc';
import { show } from '../util/show.js';
import { Cholesky, dot } from './cholesky.js';
import { termsOf } from './design.js';
import type { Comparison, Fit, Interval, Predictor, Test } from './types.js';

export function chiSquaredTail(statistic: number, degreesOfFreedom: number): number {
  return gammainc(statistic / 2, degreesOfFreedom / 2, true, true);
}

/** Normal intervals from the sandwich standard errors. */
export function confidenceIntervals({ coefficients }: Fit, level = 0.95): Interval[] {
  if (!(level > 0 && level < 1))
    throw new RangeError(`The level must be between 0 and 1, such as 0.95; got ${show(level)}.`);
  const reach = Math.SQRT2 * erfinv(level);
  return coefficients.map(({ part, term, estimate, se }) => ({
    part,
    term,
    lower: se && estimate - reach * se,
    upper: se && estimate + reach * se,
  }));
}

function isSamePredictor(a: Predictor, b: Predictor): boolean {
  if (a.name !== b.name) return false;
  if (a.levels || b.levels) return JSON.stringify(a.levels?.toSorted()) === JSON.stringify(b.levels?.toSorted());
  return Math.abs(a.centres[0] - b.centres[0]) + Math.abs(a.scales[0] - b.scales[0]) <= 1e-3 * a.scales[0];
}

function checkNested(smaller: Fit, larger: Fit): void {
  const totalOf = (fit: Fit, part: string): number => fit.totals[fit.parts.indexOf(part)];
  const sameTotal = (part: string): boolean =>
    Math.abs(totalOf(smaller, part) - totalOf(larger, part)) <= 1e-10 * totalOf(larger, part);
  if (smaller.rows !== larger.rows || smaller.parts.length !== larger.parts.length || !larger.parts.every(sameTotal)) {
    throw new RangeError('The two fits must be of the same rows, parts and weights.');
  }
  for (const predictor of smaller.predictors) {
    if (!larger.predictors.some((other) => isSamePredictor(predictor, other))) {
      throw new RangeError(
        `The fits are not nested: the larger lacks the predictor ${show(predictor.name)}, or has other values for it.`,
      );
    }
  }
  if (smaller.terms.length === larger.terms.length) throw new RangeError('The two fits have the same terms.');
}

function testOf(statistic: number, degreesOfFreedom: number): Test {
  return { statistic, p: chiSquaredTail(statistic, degreesOfFreedom) };
}

/** Tests whether the terms that only one of two nested fits has are all 0. The fits may come in either order. */
export function compare(first: Fit, second: Fit): Comparison {
  const [smaller, larger] = first.terms.length < second.terms.length ? [first, second] : [second, first];
  checkNested(smaller, larger);
  const terms = termsOf(
    larger.predictors.filter(({ name }) => !smaller.predictors.some((other) => other.name === name)),
  ).slice(1);
  const { coefficients, againstCommonest } = larger;
  const { covariance } = againstCommonest;
  const tested = [...coefficients.keys()].filter((i) => terms.includes(coefficients[i].term));
  const matrix = tested.map((i, row) =>
    Float64Array.from(tested.slice(0, row + 1), (k) => covariance[i * coefficients.length + k]),
  );
  const factor = Cholesky.of(matrix, (diagonal) => 1e-12 * diagonal);
  const estimates = tested.map((i) => againstCommonest.estimates[i]);
  const isExact = ({ ridge, separation }: Fit): boolean => ridge === 0 && separation.length === 0;
  return {
    terms,
    degreesOfFreedom: tested.length,
    wald: factor.dependentRows().length > 0 ? null : testOf(dot(estimates, factor.solve(estimates)), tested.length),
    modelLikelihoodRatio:
      isExact(smaller) && isExact(larger)
        ? testOf(Math.max(0, 2 * (larger.logLikelihood - smaller.logLikelihood)), tested.length)
        : null,
  };
}
