// Tests of nested fits.
import { show } from '../../util/show.js';
import { ArrowMatrix, Layout } from '../arrow.js';
import { Design } from '../design/design.js';
import { momentsOf } from '../links.js';
import { times } from '../rows.js';
import type { Comparison, Fit, Test } from '../types.js';
import { dot, takeRows } from '../vectors.js';
import { canPermute } from './effects.js';
import type { Fitted } from './fitted.js';
import { nullResidualsOf } from './null-residuals.js';
import { testTerms } from './predictor-test.js';
import { fisherP } from './tails.js';
import { unitsOf } from './units.js';

/** The Wald test needs so many degrees of freedom for each coefficient that it tests. */
const DEGREES_EACH = 5;

type Kept = Pick<Fitted, 'design' | 'values' | 'variables' | 'tested' | 'isCollinear'>;

/** The rows that a fit was tested on. They are no part of the result, which stays plain data. */
const keptRows = new WeakMap<Fit, Kept>();

export function keepForComparison(fit: Fit, { design, values, tested, isCollinear }: Fitted): void {
  const own = values.map((column) => takeRows(column, tested.rows.places));
  keptRows.set(fit, { design, values: own, variables: design.variablesOf(own), tested, isCollinear });
}

function productsOf({ coding }: Fit): string[] {
  return coding.products.map((product) =>
    product
      .map((variable) => coding.variables[variable].name)
      .sort()
      .join(':'),
  );
}

function checkNested(smaller: Fit, larger: Fit): void {
  const totalOf = (fit: Fit, part: string): number => fit.totals[fit.parts.indexOf(part)];
  const sameTotal = (part: string): boolean =>
    Math.abs(totalOf(smaller, part) - totalOf(larger, part)) <= 1e-10 * totalOf(larger, part);
  if (smaller.rows !== larger.rows || smaller.parts.length !== larger.parts.length || !larger.parts.every(sameTotal))
    throw new RangeError('The two fits must be of the same rows, parts and weights.');
  if (smaller.link !== larger.link || smaller.clusters !== larger.clusters)
    throw new RangeError('The two fits must have the same link and clusters.');
  const describe = ({ predictors, limits }: Fit): string[] => {
    const numeric = predictors.filter(({ levels }) => !levels).map(({ name }) => name);
    return predictors.map(({ name, levels }) =>
      JSON.stringify([
        name,
        levels?.toSorted() ?? [limits?.least[numeric.indexOf(name)], limits?.greatest[numeric.indexOf(name)]],
      ]),
    );
  };
  const [predictors, products] = [describe(larger), productsOf(larger)];
  const lacking =
    smaller.predictors[describe(smaller).findIndex((predictor) => !predictors.includes(predictor))]?.name ??
    productsOf(smaller).find((product) => !products.includes(product));
  if (lacking !== undefined)
    throw new RangeError(`The fits are not nested: the larger lacks ${show(lacking)}, or has other values for it.`);
  if (smaller.terms.length === larger.terms.length) throw new RangeError('The two fits have the same terms.');
}

/** The smaller fit's means in the larger's rows, with the parts in the larger's order. */
function meansOfSmaller(smaller: Fit, larger: Fit, { values, tested: { rows } }: Kept): Float64Array {
  const design = new Design(smaller);
  const own = smaller.predictors.map(({ name, levels }) => {
    const i = larger.predictors.findIndex((predictor) => predictor.name === name);
    const places = new Map(levels?.map((level, place) => [level, place]));
    return levels
      ? values[i].map((place) => places.get(larger.predictors[i].levels?.[place] as string) as number)
      : values[i];
  });
  const linear = times(design.termsOf(design.variablesOf(own), rows.length), design.coefficientsOf(smaller));
  const { mean } = momentsOf(smaller.link, rows.parts, linear);
  const order = larger.parts.map((part) => smaller.parts.indexOf(part));
  return mean.map((_, at) => mean[at - (at % rows.parts) + order[at % rows.parts]]);
}

/** Referred to Hotelling's distribution, on the degrees of freedom of the least certain coefficient. */
function waldTest({ coefficients, covariance }: Fit, terms: Set<string>): Test | null {
  const tested = [...coefficients.keys()].filter((i) => terms.has(coefficients[i].term));
  const chosen = tested.map((i) => coefficients[i]);
  const degrees = chosen.reduce((least, { degreesOfFreedom }) => Math.min(least, degreesOfFreedom ?? 0), Infinity);
  if (!covariance || degrees < DEGREES_EACH * tested.length) return null;
  const entries = tested.flatMap((i) => tested.map((k) => (k < i ? 0 : covariance[i * coefficients.length + k])));
  const factor = new ArrowMatrix(Layout.dense(tested.length), Float64Array.from(entries)).factor(1e-12);
  if (factor.dropped().length > 0) return null;
  const white = factor.forward(Float64Array.from(chosen, ({ estimate }) => estimate));
  const statistic = dot(white, white);
  const inflation = Math.max(...chosen.map(({ adjustedSe, se }) => ((adjustedSe as number) / (se as number)) ** 2));
  const left = degrees - tested.length + 1;
  return { statistic, p: fisherP((statistic * left) / (inflation * degrees * tested.length), tested.length, left) };
}

/** Tests whether the terms that only one of two nested fits has are all 0. The fits may come in either order. */
export function compare(first: Fit, second: Fit): Comparison {
  const [smaller, larger] = first.terms.length < second.terms.length ? [first, second] : [second, first];
  checkNested(smaller, larger);
  const kept = keptRows.get(larger);
  const [shared, products] = [productsOf(smaller), productsOf(larger)];
  const added = new Set(larger.coding.products.filter((_, i) => !shared.includes(products[i])).map(String));
  const design = kept?.design ?? new Design(larger);
  const terms = design.terms.filter(({ product }) => added.has(`${product}`));
  let score: Test | null = null;
  if (kept && !kept.isCollinear) {
    const { rows } = kept.tested;
    const [units, excluded] = [unitsOf(rows), new Uint8Array(design.layout.size)];
    for (const { place } of terms) excluded[place] = 1;
    const permutes = canPermute(kept, units, [...new Set(terms.flatMap(({ product }) => product))]);
    score = testTerms(
      rows,
      units,
      excluded,
      nullResidualsOf(kept.tested, meansOfSmaller(smaller, larger, kept)),
      permutes,
    );
  }
  const names = terms.map(({ name }) => name);
  return {
    terms: names,
    degreesOfFreedom: names.length * (larger.parts.length - 1),
    score,
    wald: waldTest(larger, new Set(names)),
  };
}
