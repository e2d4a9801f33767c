// Chooses, from the training data, how predictors become standardised terms.

import { scatter } from '../../util/scatter.js';
import { show } from '../../util/show.js';
import { ColumnError } from '../errors.js';
import type { Coding, Predictor, Variable } from '../types.js';
import { sumOf } from '../vectors.js';
import { knotsFor } from './bases.js';
import { countTerms, Design, type Terms, type Values } from './design.js';
import { type Formula, predictorsOf, type Written } from './formula.js';

const MAX_COEFFICIENTS = 1_000_000;

/** Each part has a matrix of terms × slots. */
const MAX_MATRIX_ENTRIES = 2 ** 26;

/** Centres and scales need only be about right, so more rows than this are sampled. */
const QUANTILE_ROWS = 10_000;

/** Limits far outside the bulk of the values. Centring and scaling by an outlier would squeeze the others into one. */
function limitsOf(values: Float64Array, start: number, stride: number): [number, number] {
  const rows = values.length / stride;
  const sorted = new Float64Array(Math.min(rows, QUANTILE_ROWS))
    .map((_, i) => values[start + stride * (rows > QUANTILE_ROWS ? Math.floor(rows * scatter(i)) : i)])
    .sort();
  const [low, high] = [0.1, 0.9].map((share) => sorted[Math.floor(share * (sorted.length - 1))]);
  const reach = 100 * (high - low) || Infinity;
  return [low - reach, high + reach];
}

/** The weighted mean and standard deviation of one column of a flat matrix, with outliers drawn in. */
export function centreAndScale(values: Float64Array, weights: Float64Array, start = 0, stride = 1): [number, number] {
  const [low, high] = limitsOf(values, start, stride);
  // Sums about one of the values, and in units of the bulk, neither cancel nor overflow.
  const origin = Math.min(high, Math.max(low, values[start]));
  const unit = high - low < Infinity ? high - low : Math.abs(origin) || 1;
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0, at = start; row < weights.length; row++, at += stride) {
    const value = (Math.min(high, Math.max(low, values[at])) - origin) / unit;
    total += weights[row];
    sum += weights[row] * value;
    squares += weights[row] * value * value;
  }
  return [origin + (unit * sum) / total, unit * Math.sqrt(Math.max(0, squares / total - (sum / total) ** 2))];
}

function withBasis({ basis, ...variable }: Written, values: Float64Array, weights: Float64Array): Variable {
  const refuse = (problem: string): never => {
    throw new ColumnError(predictorsOf(variable)[0], undefined, problem);
  };
  if (values.every((value) => Math.abs(value - values[0]) <= 1e-14 * Math.abs(values[0]))) {
    const subject = variable.expression === undefined ? 'is' : `makes ${show(variable.name)}`;
    refuse(`${subject} constant, at ${values[0]}, like the intercept. Leave it out`);
  }
  if (!basis) return variable;
  const knots = knotsFor(values, basis.columns) ?? refuse(`has too few different values for ${show(variable.name)}`);
  if (basis.kind === 'spline') return { ...variable, knots };
  const [centre, scale] = centreAndScale(values, weights);
  return { ...variable, polynomial: { degree: basis.columns, centre, scale } };
}

function checkedDesign(predictors: Predictor[], coding: Coding, parts: number): Design {
  const terms = countTerms({ predictors, coding });
  const refuse = (size: string, culprit: Predictor | undefined): never => {
    if (culprit?.levels && culprit.levels.length ** 2 > terms)
      throw new ColumnError(culprit.name, undefined, `has ${culprit.levels.length} levels. That makes ${size}`);
    throw new RangeError(`The model has ${size}.`);
  };
  const [widest, second] = predictors.toSorted((a, b) => (b.levels?.length ?? 0) - (a.levels?.length ?? 0));
  if (terms * (parts - 1) > MAX_COEFFICIENTS)
    refuse(`${terms} terms for each of ${parts - 1} parts, and the limit is ${MAX_COEFFICIENTS} coefficients`, widest);
  const design = new Design({ predictors, coding });
  const [{ width }, most] = [design.layout, Math.floor(MAX_MATRIX_ENTRIES / (parts * terms))];
  if (width > most)
    refuse(`${width} terms besides the levels of its largest factor, and at this size the limit is ${most}`, second);
  const repeated = design.terms
    .map(({ name }) => name)
    .sort()
    .find((name, i, all) => name === all[i + 1]);
  if (repeated !== undefined) throw new ColumnError(repeated, undefined, 'has the name of another term. Rename it');
  return design;
}

/** Standardises the raw terms in place, and returns their centres and scales by place. */
function standardise({ layout, length, groups, z }: Terms, weights: Float64Array): [Float64Array, Float64Array] {
  const { width, local, size, intercept, offset } = layout;
  const [centres, scales, total] = [new Float64Array(size), new Float64Array(size), sumOf(weights)];
  for (let row = 0; row < length && local > 0; row++) {
    for (let slot = 0; slot < local; slot++) {
      centres[groups[row] * local + slot] += (weights[row] / total) * z[row * width + slot];
      scales[groups[row] * local + slot] += (weights[row] / total) * z[row * width + slot] ** 2;
    }
  }
  for (let place = 0; place < size; place++) {
    if (place < intercept) scales[place] = Math.sqrt(scales[place] - centres[place] ** 2);
    if (place > intercept) [centres[place], scales[place]] = centreAndScale(z, weights, place - offset, width);
    // A constant term is left for the check of collinearity.
    scales[place] ||= 1;
  }
  for (let row = 0, at = 0; row < length; row++) {
    for (let slot = 0; slot < local; slot++) z[at++] /= scales[groups[row] * local + slot];
    for (let place = intercept; place < size; place++, at++) z[at] = (z[at] - centres[place]) / scales[place];
  }
  return [centres, scales];
}

export interface Training {
  predictors: Predictor[];
  values: Values;
  weights: Float64Array;
  /** Each row's number in the caller's data. */
  kept: Int32Array;
  parts: number;
}

export function chooseDesign(
  { variables: written, products }: Formula,
  { predictors, values, weights, kept, parts }: Training,
): { design: Design; terms: Terms } {
  for (const variable of written) {
    const read = variable.expression === undefined ? [] : predictorsOf(variable);
    const factor = predictors.find(({ name, levels }) => levels && read.includes(name));
    if (factor)
      throw new ColumnError(factor.name, undefined, `is categorical, and ${show(variable.name)} needs numbers`);
  }
  const plain = { variables: written, products: [], centres: [], scales: [] };
  const inputs = new Design({ predictors, coding: plain }).variablesOf(values, (row) => kept[row]);
  const variables = written.map((variable, i) => withBasis(variable, inputs[i], weights));
  const raw = checkedDesign(predictors, { ...plain, variables, products }, parts);
  const terms = raw.termsOf(inputs, weights.length);
  const [centres, scales] = standardise(terms, weights).map((byPlace) =>
    raw.terms.slice(1).map(({ place }) => byPlace[place]),
  );
  return { design: new Design({ predictors, coding: { variables, products, centres, scales } }), terms };
}
