// Checks the data of a fit, and lays them out as rows.

import type { NumberArray } from '../index.js';
import { checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { Cholesky } from './cholesky.js';
import { codePredictors, DATA_FIELDS, Design, orderOf, termsOf } from './design.js';
import { ColumnError } from './errors.js';
import { KroneckerSum } from './kronecker.js';
import { Rows } from './rows.js';
import { checkShares } from './shares.js';
import { inverseLength } from './ties.js';
import type { Data, FitOptions, Predictor } from './types.js';

/** The Newton step takes the cube of this many operations, and memory for its square several times over. */
const MAX_COEFFICIENTS = 4096;

/** A term that the others explain but for this share of its variance is collinear with them. */
const COLLINEAR = 1e-11;

export interface Prepared {
  rows: Rows;
  predictors: Predictor[];
  /** The data's column of each of the rows' parts. */
  order: number[];
  /** The rows' weights are the data's over this, their mean. */
  weightScale: number;
  /** Rows with a weight above 0. */
  counted: number;
  totals: number[];
}

export function checkPartNames(parts: readonly string[]): void {
  if (!Array.isArray(parts) || parts.length < 2 || parts.some((part) => typeof part !== 'string')) {
    throw new TypeError(`parts must be an array of at least two names; got ${show(parts)}.`);
  }
  const repeated = parts.toSorted().find((part, i, all) => part === all[i + 1]);
  if (repeated !== undefined) throw new RangeError(`parts has the name ${show(repeated)} twice.`);
}

function checkWeights(weights: NumberArray | undefined, length: number): { counted: number; weightScale: number } {
  if (weights !== undefined && weights?.length !== length) {
    throw new ColumnError('weights', undefined, `must have ${length} values, one a row; got ${weights?.length}`);
  }
  let [counted, weightScale] = [0, 0];
  for (let row = 0; row < length; row++) {
    const weight = weights ? weights[row] : 1;
    if (typeof weight !== 'number' || !(weight >= 0 && weight < Infinity)) {
      throw new ColumnError('weights', row, `is ${show(weight)}; expected a finite number, 0 or more`);
    }
    if (weight > 0) weightScale += (weight - weightScale) / ++counted;
  }
  if (counted === 0) throw new RangeError('The data need at least one row with a weight above 0.');
  return { counted, weightScale };
}

function checkSize(predictors: Predictor[], parts: number): void {
  const terms = termsOf(predictors).length;
  if (terms * (parts - 1) <= MAX_COEFFICIENTS) return;
  const size = `${terms} terms for each of ${parts - 1} parts, and the limit is ${MAX_COEFFICIENTS} coefficients`;
  const [widest] = predictors.toSorted((a, b) => b.centres.length - a.centres.length);
  if (widest?.levels && 2 * widest.levels.length > terms)
    throw new ColumnError(widest.name, undefined, `has ${widest.levels.length} levels. That makes ${size}`);
  throw new RangeError(`The model has ${size}.`);
}

async function checkCollinearity(rows: Rows, predictors: Predictor[], counted: number): Promise<void> {
  const gram = new KroneckerSum(1, rows.terms);
  gram.byParts[0] = 1;
  for await (const { z, weights } of rows.blocks())
    for (let row = 0; row < weights.length; row++) gram.add(z, row, inverseLength(z, row, rows.terms) ** 2);
  const factor = Cholesky.of(gram.matrix(), (diagonal) => COLLINEAR * diagonal);
  const [term] = factor.dependentRows();
  if (term === undefined) return;
  if (counted < rows.terms)
    throw new RangeError(
      `The model has ${rows.terms} terms, and the data only ${counted} rows. Use fewer predictors, or a ridge.`,
    );
  const owners = ['', ...predictors.flatMap(({ name, centres }) => centres.map(() => name))];
  const [relation] = factor.nullVectors();
  const others = new Set(owners.filter((owner, i) => i > 0 && owner !== owners[term] && Math.abs(relation[i]) > 1e-6));
  throw new ColumnError(
    owners[term],
    undefined,
    `is collinear with ${[...others].map(show).join(' and ') || 'the intercept'}. Leave one of them out`,
  );
}

export async function prepare(data: Data, { baselines = {}, close, signal, ridge }: FitOptions): Promise<Prepared> {
  checkKeys('the data', data, DATA_FIELDS);
  checkPartNames(data.parts);
  const { x, weights, predictors: columns = {} } = data;
  const parts = data.parts.length;
  checkShares(parts, x, close);
  const length = x.length / parts;
  const { counted, weightScale } = checkWeights(weights, length);
  const weightAt = weights ? (row: number): number => weights[row] / weightScale : (): number => 1;
  const predictors = codePredictors(columns, orderOf(columns, data.predictorOrder), length, weightAt, baselines);
  checkSize(predictors, parts);

  const source = {
    design: new Design(predictors, columns, length),
    x,
    order: [...data.parts.keys()],
    weightAt,
    signal,
  };
  const totals = new Array<number>(parts).fill(0);
  for await (const block of new Rows(source).blocks()) {
    for (let at = 0; at < block.x.length; at++)
      totals[at % parts] += block.weights[Math.floor(at / parts)] * block.x[at];
  }
  // The commonest part conditions the fit best, and makes it the same whatever the reference.
  const anchor = totals.indexOf(Math.max(...totals));
  const order = [...source.order.filter((part) => part !== anchor), anchor];
  const rows = new Rows({ ...source, order });
  if (!ridge) await checkCollinearity(rows, predictors, counted);
  return { rows, predictors, order, weightScale, counted, totals: totals.map((total) => total * weightScale) };
}
