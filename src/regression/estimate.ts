// From data to a model that predicts.
import { checkChoice, checkInteger } from '../util/checks.js';
import { show } from '../util/show.js';
import { ArrowFactor } from './arrow.js';
import type { Context } from './context.js';
import { limitsOf } from './limits.js';
import { LINKS, type Moments } from './links.js';
import type { Prepared } from './prepare.js';
import { meanShares, type Rows, times } from './rows.js';
import { Sampler } from './sample.js';
import { momentsAt } from './solver/likelihood.js';
import { pooled } from './solver/pooling.js';
import type { Problem } from './solver/problem.js';
import { type Solution, solve } from './solver/solve.js';
import type { FitOptions, Limits, Model } from './types.js';
import { indexOfLargest } from './vectors.js';

/** A sample has rows for so many products of a part and a term, and at least so many for each slot of a row. */
const SAMPLE_PRODUCTS = 2 ** 21;
const ROWS_A_SLOT = 300;
export const FEWEST_SAMPLED = 4000;

export interface Estimate {
  model: Model & { limits: Limits };
  problem: Problem;
  solution: Solution;
  sampler: Sampler;
  sample: { rows: Rows; moments: Moments };
}

export function checkSolverOptions({
  ridge = 0,
  maxSteps = 100,
  link = 'canonical',
}: FitOptions): Pick<Problem, 'ridge' | 'maxSteps' | 'link'> {
  if (typeof ridge !== 'number' || !(ridge >= 0 && ridge < Infinity))
    throw new RangeError(`ridge must be a finite number, 0 or more; got ${show(ridge)}.`);
  return { ridge, maxSteps: checkInteger('maxSteps', maxSteps), link: checkChoice('link', link, LINKS) };
}

export async function estimate(
  parts: readonly string[],
  prepared: Prepared,
  options: FitOptions,
  context: Context,
): Promise<Estimate> {
  const { design, rows, values, weightScale } = prepared;
  const { ridge, maxSteps, link } = checkSolverOptions(options);
  const whitening = ridge > 0 ? ArrowFactor.identity(rows.layout) : prepared.whitening;
  // The commonest part conditions the fit best, and makes it the same whatever the reference.
  const problem = {
    context,
    link,
    ridge: ridge / weightScale,
    whitening,
    anchor: indexOfLargest(meanShares(rows)),
    maxSteps,
  };
  const sampler = new Sampler(rows, prepared.whitening);
  const { width } = rows.layout;
  const sample = sampler.take(Math.max(FEWEST_SAMPLED, ROWS_A_SLOT * width, SAMPLE_PRODUCTS / (rows.parts * width)));
  const pool = pooled(rows, design.predictors, values, sample.length);
  const solution = await solve(problem, pool?.rows ?? rows, pool?.rows ?? sample, options.engine);
  if (pool && solution.separated) solution.separated = pool.spread(solution.separated);

  const { coefficients } = solution;
  const moments = await momentsAt(problem, rows.parts, times(sample, coefficients));
  const { predictors, coding } = design;
  const limits = limitsOf({ link, predictors, values, rows, coefficients, sample });
  const model = {
    parts: [...parts],
    link,
    predictors,
    coding,
    standardisedCoefficients: design.standardised(coefficients),
    limits,
  };
  return { model, problem, solution, sampler, sample: { rows: sample, moments } };
}
