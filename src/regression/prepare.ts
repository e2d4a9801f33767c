// Checks the data of a fit, and lays them out as rows.
import type { NumberArray } from '../index.js';
import { checkFlag, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import type { ArrowFactor } from './arrow.js';
import { chooseDesign } from './design/coding.js';
import { checkColumn, columnNamed, DATA_FIELDS, describeColumn, readClusters, readColumn } from './design/columns.js';
import type { Design, Terms, Values } from './design/design.js';
import { type Formula, predictorsOf, readFormula, sumOfPredictors } from './design/formula.js';
import { ColumnError } from './errors.js';
import { gramOf, type Rows } from './rows.js';
import { checkPartNames, closedShares } from './shares.js';
import type { Data, FitOptions, Predictor } from './types.js';
import { indicesWhere, squaredLength, takeRows } from './vectors.js';

/** A term that the others explain but for this share of its variance is collinear with them. */
export const COLLINEAR = 1e-11;

/** In the check of collinearity no row's squared terms count for more than this, or an outlier would drown the others. */
const LONGEST_ROW = 1e4;

export interface Prepared {
  design: Design;
  /** Those with a weight above 0. */
  rows: Rows;
  /** The predictors' values in those rows. */
  values: Values;
  /** Each row's number in the caller's data. */
  kept: Int32Array;
  /** The rows' weights are the data's over this, their mean. */
  weightScale: number;
  /** The factor of the terms' Gram matrix. */
  whitening: ArrowFactor;
}

function readWeights(
  given: NumberArray | undefined,
  length: number,
): { kept: Int32Array; weights: Float64Array; weightScale: number } {
  if (given !== undefined && given?.length !== length)
    throw new ColumnError('weights', undefined, `must have ${length} values, one a row; got ${given?.length}`);
  let [counted, weightScale] = [0, given ? 0 : 1];
  for (let row = 0; given && row < length; row++) {
    const weight = given[row];
    if (typeof weight !== 'number' || !(weight >= 0 && weight < Infinity))
      throw new ColumnError('weights', row, `is ${show(weight)}; expected a finite number, 0 or more`);
    if (weight > 0) weightScale += (weight - weightScale) / ++counted;
  }
  const kept = indicesWhere(length, (row) => !given || given[row] > 0);
  if (kept.length === 0) throw new RangeError('The data need at least one row with a weight above 0.');
  const weights = new Float64Array(kept.length).fill(1);
  for (let i = 0; given && i < kept.length; i++) weights[i] = given[kept[i]] / weightScale;
  return { kept, weights, weightScale };
}

function describePredictors(
  data: Data,
  formula: Formula,
  options: FitOptions,
  length: number,
  kept: Int32Array,
): Predictor[] {
  const { baselines = {}, categorical = [] } = options;
  if (!Array.isArray(categorical))
    throw new TypeError(`categorical must be an array of names; got ${show(categorical)}.`);
  const predictors = formula.predictors.map((name) =>
    describeColumn(
      name,
      columnNamed(data.predictors ?? {}, name, length),
      kept,
      categorical.includes(name) || formula.categorical.includes(name),
      Object.hasOwn(baselines, name) ? `${baselines[name]}` : undefined,
    ),
  );
  const isStray = (name: string): boolean =>
    !predictors.some((predictor) => predictor.name === name && predictor.levels);
  const [unknown, stray] = [categorical.find(isStray), Object.keys(baselines).find(isStray)];
  if (unknown !== undefined) throw new ColumnError(unknown, undefined, 'is to be categorical, and is not in the model');
  if (stray !== undefined)
    throw new ColumnError(stray, undefined, 'has a baseline, and is not a categorical predictor');
  return predictors;
}

/** The factor of the terms' Gram matrix, without those that `excluded` marks. */
export function whiteningOf(terms: Terms, weights: Float64Array, excluded?: Uint8Array): ArrowFactor {
  const limited = new Float64Array(weights.length);
  for (let row = 0; row < limited.length; row++)
    limited[row] = weights[row] * Math.min(1, LONGEST_ROW / squaredLength(terms.z, row, terms.layout.width));
  return gramOf(terms, limited).factor(COLLINEAR, excluded);
}

function checkCollinearity(design: Design, whitening: ArrowFactor, rows: number): void {
  const [dropped] = whitening.dropped();
  if (dropped === undefined) return;
  const { terms, coding } = design;
  if (rows < terms.length)
    throw new RangeError(
      `The model has ${terms.length} terms, and the data only ${rows} rows. Use fewer predictors, or a ridge.`,
    );
  const relation = whitening.nullVector([dropped], () => 1);
  const involved = terms.slice(1).filter(({ place }) => Math.abs(relation[place]) > 1e-6);
  const last = involved.at(-1) ?? terms[1];
  const labelOf = (product: number[]): string => product.map((variable) => coding.variables[variable].name).join(':');
  const others = [...new Set(involved.map(({ product }) => labelOf(product)))].filter(
    (label) => label !== labelOf(last.product),
  );
  const [name] = predictorsOf(coding.variables[last.product[0]]);
  const subject = labelOf(last.product) === name ? '' : `gives the term ${show(last.name)}, which `;
  const remedy = last.product.length > 1 ? 'Some combination of levels may have too few rows' : 'Leave one of them out';
  throw new ColumnError(
    name,
    undefined,
    `${subject}is collinear with ${others.map(show).join(' and ') || 'the intercept'}. ${remedy}`,
  );
}

export function prepare(data: Data, options: FitOptions): Prepared {
  checkKeys('the data', data, DATA_FIELDS);
  checkPartNames(data.parts);
  const [parts, columns] = [data.parts.length, data.predictors ?? {}];
  const shares = closedShares(parts, data.x, options.close);
  const length = shares.length / parts;
  const { kept, weights, weightScale } = readWeights(data.weights, length);
  const formula =
    options.formula === undefined
      ? sumOfPredictors([...new Set([...(data.predictorOrder ?? []), ...Object.keys(columns)])])
      : readFormula(options.formula);
  const predictors = describePredictors(data, formula, options, length, kept);
  const values = predictors.map((predictor) => readColumn(predictor, columns[predictor.name], kept));
  const { design, terms } = chooseDesign(formula, { predictors, values, weights, kept, parts });
  const whitening = whiteningOf(terms, weights);
  if (!options.ridge) checkCollinearity(design, whitening, kept.length);

  const clusters =
    data.clusters === undefined ? undefined : readClusters(checkColumn('clusters', data.clusters, length), kept);
  const ones = new Float64Array(kept.length).fill(1);
  // The copies of a row are all in its cluster, so they are not independent.
  const areCounts = checkFlag('frequencyWeights', options.frequencyWeights) && !clusters;
  const rows = {
    ...terms,
    parts,
    x: kept.length < length ? takeRows(shares, kept, parts) : shares,
    weights,
    copies: areCounts ? weights.map((weight) => weight * weightScale) : ones,
    inflation: ones,
    clusters,
    places: indicesWhere(kept.length, () => true),
  };
  return { design, rows, values, kept, weightScale, whitening };
}
