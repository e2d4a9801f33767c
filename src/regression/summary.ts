// From the maximum to what the user reads.

import { scatter } from '../util/scatter.js';
import { type Estimate, FEWEST_SAMPLED } from './estimate.js';
import { logLikelihoodOf, spreadsOf } from './goodness.js';
import { coefficientsOf, estimatesOf } from './inference/coefficients.js';
import { keepForComparison } from './inference/compare.js';
import { Effects } from './inference/effects.js';
import type { Fitted } from './inference/fitted.js';
import type { Tested } from './inference/null-residuals.js';
import { openBySeparation, openTerms } from './inference/open-terms.js';
import { Projection } from './inference/projection.js';
import { carryingShare, meanErrorsOf } from './inference/sandwich.js';
import { unitsOf } from './inference/units.js';
import type { Moments } from './links.js';
import { notesOn } from './notes.js';
import { fitScatter } from './outliers/scatter.js';
import type { Prepared } from './prepare.js';
import { meanShares, type Rows, times } from './rows.js';
import { momentsAt, residualsOf } from './solver/likelihood.js';
import type { CrossValidation, Fit, MeanErrors, Model } from './types.js';
import { columnOf, indicesWhere, sumOf, takeRows } from './vectors.js';

/** In a separated part, a mean below so many stand-ins rests on zeros alone. */
const STAND_INS_OF_ZERO = 10;

/** A row's mean without it is taken as for no more leverage than this. */
const MOST_LEVERAGE = 0.9;

export interface Wanted {
  reference: number;
  covariance: boolean;
  crossValidation: CrossValidation | null;
}

async function fittedOf(
  { design, rows, values, whitening }: Prepared,
  { model, problem, solution, sampler, sample }: Estimate,
  open: (boolean[] | undefined)[],
): Promise<Fitted> {
  const { coefficients } = solution;
  const known = new Map<Rows, Moments>([[sample.rows, sample.moments]]);
  const momentsIn = async (some: Rows): Promise<Moments> => {
    if (!known.has(some)) known.set(some, await momentsAt(problem, rows.parts, times(some, coefficients)));
    return known.get(some) as Moments;
  };
  const testedOn = async (some: Rows): Promise<Tested> => ({
    rows: some,
    mean: (await momentsIn(some)).mean,
    isSample: some !== rows,
  });
  // With a ridge the means do not have the sums of x, so a sample cannot stand in for all the rows either.
  const needsAll = rows.clusters !== undefined || problem.ridge > 0;
  const [residualRows, basis] = [needsAll ? rows : sample.rows, await testedOn(sampler.take(FEWEST_SAMPLED))];
  const moments = await momentsIn(residualRows);
  const residuals = residualsOf(rows.parts, residualRows.x, moments.mean, residualRows.weights);
  return {
    ...{ problem, design, coefficients, values, variables: design.variablesOf(values), sample, basis },
    limits: model.limits,
    carrying: Array.from({ length: rows.parts }, (_, part) =>
      carryingShare(columnOf(residuals, part, rows.parts), residualRows.copies),
    ),
    separating: new Set(design.terms.flatMap(({ product }, term) => (open.some((own) => own?.[term]) ? product : []))),
    isCollinear: whitening.dropped().length > 0,
    residual: { rows: residualRows, moments, units: unitsOf(residualRows), residuals },
    tested: needsAll ? await testedOn(rows) : basis,
  };
}

/** All that comes from each part's own block of the information. It adds the errors to the effects. */
async function passOverParts(
  { problem, residual }: Fitted,
  effects: Effects,
  sizes: Float64Array,
  floors: Float64Array,
): Promise<Pick<Model, 'meanErrors' | 'outliers'> & { leverage: number }> {
  const { rows, moments, units } = residual;
  const { parts, weights, copies, inflation } = rows;
  const share = (2 * FEWEST_SAMPLED) / sumOf(inflation);
  const chanceOf = (row: number): number => Math.min(1, share * inflation[row]);
  const ordinary = indicesWhere(rows.length, (row) => scatter(row) < chanceOf(row));
  const [x, heldOutMean] = [takeRows(rows.x, ordinary, parts), takeRows(moments.mean, ordinary, parts)];
  const meanErrors: MeanErrors[] = [];
  let leverage = 0;
  for (let part = 0; part < parts; part++) {
    const information = weights.map((weight, row) => weight * moments.slope[row * parts + part]);
    const projection = new Projection(rows, units, information, problem.ridge * (1 - 1 / parts));
    const residuals = columnOf(residual.residuals, part, parts);
    effects.addErrors(part, projection, residuals);
    meanErrors.push(meanErrorsOf(projection, units, residuals, problem.ridge > 0 ? 1 : floors[part]));
    for (let row = 0; row < rows.length && problem.ridge > 0; row++)
      leverage += projection.rowLeverage(row) * copies[row];
    for (let i = 0, at = part; i < ordinary.length; i++, at += parts) {
      const own = Math.min(MOST_LEVERAGE, projection.rowLeverage(ordinary[i]));
      heldOutMean[at] = Math.max(0, heldOutMean[at] - (own * (x[at] - heldOutMean[at])) / (1 - own));
    }
    await problem.context.pause();
  }
  const counts = Float64Array.from(ordinary, (row) => (copies[row] * Math.min(1, share)) / chanceOf(row));
  return { meanErrors, outliers: await fitScatter(x, heldOutMean, counts, sizes, problem.context.pause), leverage };
}

export async function summarise(prepared: Prepared, estimate: Estimate, wanted: Wanted): Promise<Fit> {
  const { design, rows, weightScale } = prepared;
  const { model, problem, solution } = estimate;
  const { parts } = model;
  const terms = design.terms.map(({ name }) => name);
  const open = openBySeparation(design, rows, solution.separated);
  const fitted = await fittedOf(prepared, estimate, open);
  const collinear = fitted.isCollinear ? openTerms(design, rows, rows.weights) : undefined;
  const isOpen = (part: number, term: number): boolean => Boolean(open[part]?.[term] || collinear?.[term]);
  const naming = { parts, reference: wanted.reference, isOpen, weightScale };
  const { effectiveSize, ...table } = wanted.covariance
    ? await coefficientsOf(fitted, naming)
    : estimatesOf(fitted, naming);

  const means = meanShares(rows);
  const effects = await Effects.estimate(fitted);
  const sizes = means.map((mean, part) => Math.max(mean, solution.standIns[part]));
  const floors = solution.standIns.map((standIn, part) => (open[part] ? STAND_INS_OF_ZERO * standIn : 0));
  const { leverage, ...forPrediction } = await passOverParts(fitted, effects, sizes, floors);
  const result: Omit<Fit, 'notes'> = {
    ...model,
    ...forPrediction,
    ...(await effects.test(parts)),
    spread: (await spreadsOf(estimate)).map((ratio, part) => ({ part: parts[part], ratio })),
    crossValidation: wanted.crossValidation,
    reference: parts[wanted.reference],
    terms,
    ...table,
    logLikelihood: weightScale * (await logLikelihoodOf(estimate, rows)),
    degreesOfFreedom:
      effectiveSize ?? (parts.length - 1) * (problem.ridge > 0 ? leverage / parts.length : terms.length),
    rows: rows.length,
    clusters: rows.clusters ? fitted.residual.units.count : null,
    totals: Array.from(means, (mean) => mean * rows.length * weightScale),
    ridge: problem.ridge * weightScale,
    steps: solution.steps,
    separation: open.flatMap((own, part) =>
      own ? { part: parts[part], terms: terms.filter((_, term) => own[term]) } : [],
    ),
  };
  const fit = { ...result, notes: notesOn(result, solution.nearlyZero, fitted.isCollinear) };
  keepForComparison(fit, fitted);
  return fit;
}
