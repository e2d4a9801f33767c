// The residuals of the model without some terms, which score tests are made from.
import { ArrowFactor } from '../arrow.js';
import { ConvergenceError } from '../errors.js';
import { whiteningOf } from '../prepare.js';
import { meanShares, type Rows, times } from '../rows.js';
import { momentsAt } from '../solver/likelihood.js';
import type { Problem } from '../solver/problem.js';
import { approach } from '../solver/solve.js';
import { sumOf } from '../vectors.js';

/** The squared distance from the smaller model's maximum that is near enough. What is left is projected away. */
const NEAR_ENOUGH = 0.05;

/** Keeps a mean that has underflowed from reading as a zero. */
const SMALLEST_MEAN = 1e-200;

/** Rows to test on, with the full model's means. */
export interface Tested {
  rows: Rows;
  mean: Float64Array;
  /** Whether they are a sample of the fit's rows. */
  isSample: boolean;
}

export interface NullResiduals {
  /** x less the smaller model's mean. */
  residuals: Float64Array;
  /**
   * What to take Σ z × residual from. Over all rows the full model's means have the same such sums as x. So in a sample they
   * stand in for x, and give the sums of all the rows without the sample's noise.
   */
  signal: Float64Array;
}

export function nullResidualsOf({ rows, mean, isSample }: Tested, nullMean: Float64Array): NullResiduals {
  const residuals = rows.x.map((share, at) => share - nullMean[at]);
  return { residuals, signal: isSample ? mean.map((share, at) => share - nullMean[at]) : residuals };
}

/**
 * The means of `rows` under the model without the excluded terms, or undefined if it does not converge. It is fitted to the
 * full model's means in `basis`, which give the same maximum as x and have no zeros to separate.
 */
export async function nullMeans(
  problem: Problem,
  basis: Tested,
  rows: Rows,
  excluded: Uint8Array,
): Promise<Float64Array | undefined> {
  const { layout, parts, weights, length, inflation } = basis.rows;
  const smooth = { ...basis.rows, x: basis.mean.map((mean) => Math.max(mean, SMALLEST_MEAN)) };
  if (excluded.filter(Boolean).length === layout.size - 1) {
    const means = meanShares(smooth);
    return rows.x.map((_, at) => means[at % parts]);
  }
  const whitening = problem.ridge > 0 ? ArrowFactor.identity(layout, excluded) : whiteningOf(smooth, weights, excluded);
  try {
    const { coefficients } = await approach(
      { ...problem, whitening },
      smooth,
      (NEAR_ENOUGH * sumOf(inflation)) / length,
    );
    return (await momentsAt(problem, parts, times(rows, coefficients))).mean;
  } catch (error) {
    if (error instanceof ConvergenceError) return undefined;
    throw error;
  }
}
