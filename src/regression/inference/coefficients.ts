// The table of coefficients, in the predictors' own units and against a reference part.
import { show } from '../../util/show.js';
import { ArrowMatrix, Layout } from '../arrow.js';
import { BLOCK_VALUES } from '../context.js';
import type { Design } from '../design/design.js';
import { denseTerms, gramOf, times, whitened } from '../rows.js';
import { ridgeGradient } from '../solver/problem.js';
import type { Coefficient, Fit, Interval } from '../types.js';
import { addMultiple, dot, joined, rowOf } from '../vectors.js';
import type { Fitted } from './fitted.js';
import { informationOf } from './information.js';
import { Projection } from './projection.js';
import { degreesOfSquares } from './sandwich.js';
import { studentP, studentReach } from './tails.js';

/**
 * A coefficient is far from linear in the shares, and its test holds only if so many units carry the residuals that bear on
 * it. That is judged apart from which rows those are, as a group that is quiet by chance would otherwise be let through.
 */
const FEWEST_CARRYING = 8;

const NO_ERRORS = { se: null, modelSe: null, z: null, adjustedSe: null, degreesOfFreedom: null, p: null };

export interface Naming {
  parts: readonly string[];
  reference: number;
  /** Whether the data leave a part's coefficient open, by part and then by the term's number. */
  isOpen(part: number, term: number): boolean;
  weightScale: number;
}

export type CoefficientTable = Pick<Fit, 'coefficients' | 'covariance' | 'modelCovariance'> & {
  effectiveSize?: number;
};

/** One term's coefficient in the predictors' own units, as a function of one part's coefficients. */
export function ownUnits({ layout, terms, centres, scales }: Design, term: number): Float64Array {
  const contrast = new Float64Array(layout.size);
  for (let place = layout.intercept; term === 0 && place < layout.size; place++)
    contrast[place] = -centres[place] / scales[place];
  return contrast.fill(1 / scales[terms[term].place], terms[term].place, terms[term].place + 1);
}

/** The estimates alone. */
export function estimatesOf({ design, coefficients }: Fitted, { parts, reference }: Naming): CoefficientTable {
  const { layout, terms, scales } = design;
  const [base, intercept] = [rowOf(coefficients, reference, layout.size), ownUnits(design, 0)];
  const table = parts.flatMap((part, i) => {
    if (i === reference) return [];
    const own = rowOf(coefficients, i, layout.size).map((value, place) => value - base[place]);
    return terms.map(({ name, place }, term) => ({
      part,
      term: name,
      estimate: term === 0 ? dot(intercept, own) : own[place] / scales[place],
      ...NO_ERRORS,
    }));
  });
  return { coefficients: table, covariance: null, modelCovariance: null };
}

/** Σ b bᵀ and Σ b⁴ over the units, where b is a unit's influence on each estimate. */
async function sandwichOf(
  { problem, residual }: Fitted,
  solved: Float64Array[],
): Promise<{ products: ArrowMatrix; fourths: Float64Array }> {
  const { units, residuals } = residual;
  const { layout, parts, groups, z } = whitened(residual.rows, problem.whitening);
  const products = new ArrowMatrix(Layout.dense(solved.length));
  const [whole, fourths] = [parts * layout.size, new Float64Array(solved.length)];
  const inverse = joined(solved);
  const blockUnits = 4 * Math.ceil(BLOCK_VALUES / whole ** 2);
  const [scores, scratch] = [whole, solved.length].map((width) => new Float64Array(blockUnits * width));
  for (let first = 0; first < units.count; first += blockUnits) {
    const inverseCopies = units.copies.slice(first, first + blockUnits).map((copies) => 1 / copies);
    scores.fill(0);
    for (let unit = 0; unit < inverseCopies.length; unit++) {
      for (let i = units.starts[first + unit]; i < units.starts[first + unit + 1]; i++) {
        const row = units.members[i];
        for (let part = 0; part < parts; part++)
          layout.add(
            groups[row],
            z,
            row * layout.width,
            residuals[row * parts + part],
            scores,
            unit * whole + part * layout.size,
          );
      }
    }
    const influences = times(denseTerms(scores.subarray(0, inverseCopies.length * whole), whole), inverse, scratch);
    gramOf(denseTerms(influences, solved.length), inverseCopies, products);
    for (let unit = 0, at = 0; unit < inverseCopies.length; unit++) {
      for (let i = 0; i < solved.length; i++, at++) {
        const square = influences[at] * influences[at] * inverseCopies[unit];
        fourths[i] += square * square * inverseCopies[unit];
      }
    }
    await problem.context.pause();
  }
  return { products, fourths };
}

function symmetric(known: boolean[], entryAt: (row: number, column: number) => number): Float64Array {
  const size = known.length;
  const matrix = new Float64Array(size * size).fill(NaN);
  for (let i = 0; i < size; i++)
    for (let k = 0; k <= i && known[i]; k++) if (known[k]) matrix[k * size + i] = matrix[i * size + k] = entryAt(i, k);
  return matrix;
}

/** The estimates with their errors, tests and covariances. */
export async function coefficientsOf(fitted: Fitted, naming: Naming): Promise<CoefficientTable> {
  const { problem, design, residual, sample } = fitted;
  const { parts, reference, isOpen, weightScale } = naming;
  const { size } = design.layout;
  const whole = parts.length * size;
  const ofAnchor = new Uint8Array(whole).fill(1, problem.anchor * size, (problem.anchor + 1) * size);
  const information = (await informationOf(fitted, whitened(sample.rows, problem.whitening))).factor(1e-14, ofAnchor);
  const leastSquares = new Projection(residual.rows, residual.units, residual.rows.weights);
  const byTerm = design.terms.map((_, term) => {
    const contrast = ownUnits(design, term);
    const { isBlind, effectiveUnits, seen } = leastSquares.influenceOn(contrast, {
      units: residual.units,
      group: undefined,
    });
    return { isBlind, effectiveUnits, seen, contrast: problem.whitening.forward(contrast) };
  });
  const entries = [...parts.keys()].flatMap((part) =>
    part === reference ? [] : byTerm.map((own, term) => ({ ...own, part, term })),
  );
  const solved: Float64Array[] = [];
  for (const { part, contrast } of entries) {
    const difference = new Float64Array(whole);
    addMultiple(rowOf(difference, part, size), 1, contrast);
    addMultiple(rowOf(difference, reference, size), -1, contrast);
    solved.push(information.solve(difference));
    await problem.context.pause();
  }
  const { products, fourths } = await sandwichOf(fitted, solved);

  const isRegular = information.dropped().length === size;
  const determined = entries.map(({ part, term }) => isRegular && !isOpen(part, term) && !isOpen(reference, term));
  const covariance = symmetric(
    entries.map(({ isBlind }, i) => determined[i] && !isBlind),
    (i, k) => products.entries[k * entries.length + i],
  );
  const modelCovariance = symmetric(
    determined.map((known) => known && problem.link === 'canonical'),
    (i, k) =>
      (dot(entries[i].contrast, rowOf(solved[k], entries[i].part, size)) -
        dot(entries[i].contrast, rowOf(solved[k], reference, size))) /
      weightScale,
  );
  const coefficients = estimatesOf(fitted, naming).coefficients.map((coefficient, i): Coefficient => {
    const [se, modelSe] = [covariance, modelCovariance].map(
      (matrix) => Math.sqrt(matrix[i * (entries.length + 1)]) || null,
    );
    if (se === null) return { ...coefficient, modelSe };
    const { effectiveUnits, seen, part } = entries[i];
    const carrying = effectiveUnits * seen * Math.min(fitted.carrying[part], fitted.carrying[reference]);
    const degrees = Math.min(effectiveUnits * seen, degreesOfSquares(se * se, fourths[i]));
    const adjustedSe = (se / Math.sqrt(seen)) * (1 + 1 / degrees);
    const test = { adjustedSe, degreesOfFreedom: degrees, p: studentP(coefficient.estimate / adjustedSe, degrees) };
    return {
      ...coefficient,
      se,
      modelSe,
      z: coefficient.estimate / se,
      ...(carrying >= FEWEST_CARRYING && problem.ridge === 0 && test),
    };
  });

  let effectiveSize = whole - size;
  for (let i = 0; i < whole && problem.ridge > 0; i++)
    effectiveSize -= information.solve(ridgeGradient(problem, new Float64Array(whole).fill(1, i, i + 1)))[i];
  return { coefficients, covariance, modelCovariance, effectiveSize };
}

/** An interval for each coefficient, or null where its `p` is. */
export function confidenceIntervals({ coefficients }: Fit, level = 0.95): Interval[] {
  if (!(level > 0 && level < 1))
    throw new RangeError(`The level must be between 0 and 1, such as 0.95; got ${show(level)}.`);
  return coefficients.map(({ part, term, estimate, adjustedSe, degreesOfFreedom }) => {
    const reach = adjustedSe && degreesOfFreedom && adjustedSe * studentReach(level, degreesOfFreedom);
    return { part, term, lower: reach && estimate - reach, upper: reach && estimate + reach };
  });
}
