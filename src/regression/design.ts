// From columns of predictors to rows of standardised terms.
import { show } from '../util/show.js';
import { ColumnError } from './errors.js';
import type { Column, Predictor } from './types.js';

export type Columns = Record<string, Column>;

export const DATA_FIELDS = ['parts', 'x', 'predictors', 'predictorOrder', 'weights', 'reading'];

export function orderOf(columns: Columns, order: readonly string[] = []): string[] {
  return [...new Set([...order, ...Object.keys(columns)])];
}

export function termsOf(predictors: readonly Predictor[]): string[] {
  return [
    'intercept',
    ...predictors.flatMap(({ name, levels }) => levels?.slice(1).map((level) => `${name}=${level}`) ?? name),
  ];
}

export function columnOf(columns: Columns, name: string, rows?: number): Column {
  const column = Object.hasOwn(columns, name) ? columns[name] : undefined;
  if (column === undefined) throw new ColumnError(name, undefined, 'is missing from the predictors');
  if (!Array.isArray(column) && !ArrayBuffer.isView(column))
    throw new ColumnError(name, undefined, `must be an array; got ${show(column)}`);
  if (rows !== undefined && column.length !== rows)
    throw new ColumnError(name, undefined, `has ${column.length} values; expected ${rows}, one a row`);
  return column;
}

function refuse(name: string, row: number, value: unknown, expected: string): never {
  const missing = value === undefined || value === null || value === '' || Number.isNaN(value);
  throw new ColumnError(
    name,
    row,
    missing ? 'has a missing value. Fill it in, or leave the row out' : `is ${show(value)}; expected ${expected}`,
  );
}

function numberAt(column: Column, name: string, row: number): number {
  const value = column[row];
  return typeof value === 'number' && Number.isFinite(value) ? value : refuse(name, row, value, 'a finite number');
}

function levelAt(column: Column, name: string, row: number): string {
  const value = column[row];
  return (typeof value === 'string' && value !== '') || typeof value === 'boolean'
    ? `${value}`
    : refuse(name, row, value, 'a level, as text');
}

/** Limits far outside the bulk of the values. Centring and scaling by an outlier would squeeze the others into one. */
function limitsOf(column: ArrayLike<number>, weightAt: (row: number) => number): [number, number] {
  const stride = Math.ceil(column.length / 10_000);
  const values: number[] = [];
  for (let row = 0; row < column.length; row += stride) if (weightAt(row) > 0) values.push(column[row]);
  const sorted = Float64Array.from(values).sort();
  const [low = 0, high = 0] = [0.1, 0.9].map((share) => sorted[Math.floor(share * (sorted.length - 1))]);
  const reach = 100 * (high - low) || Infinity;
  return [low - reach, high + reach];
}

function codeNumbers(name: string, column: Column, weightAt: (row: number) => number): Predictor {
  for (let row = 0; row < column.length; row++) numberAt(column, name, row);
  const [low, high] = limitsOf(column as ArrayLike<number>, weightAt);
  const limitedAt = (row: number): number => Math.min(high, Math.max(low, column[row] as number));
  let [total, centre, least, most, squares] = [0, 0, Infinity, -Infinity, 0];
  for (let row = 0; row < column.length; row++) {
    if (weightAt(row) === 0) continue;
    total += weightAt(row);
    centre += (limitedAt(row) - centre) * (weightAt(row) / total);
    least = Math.min(least, limitedAt(row));
    most = Math.max(most, limitedAt(row));
  }
  const range = most - least;
  if (range <= 1e-14 * Math.abs(centre))
    throw new ColumnError(name, undefined, `is constant, at ${least}, like the intercept. Leave it out`);
  for (let row = 0; row < column.length; row++) {
    if (weightAt(row) > 0) squares += weightAt(row) * ((limitedAt(row) - centre) / range) ** 2;
  }
  return { name, centres: [centre], scales: [range * Math.sqrt(squares / total)] };
}

function codeLevels(
  name: string,
  column: Column,
  weightAt: (row: number) => number,
  baseline: string | undefined,
): Predictor {
  const weights = new Map<string, number>();
  let total = 0;
  for (let row = 0; row < column.length; row++) {
    const level = levelAt(column, name, row);
    if (weightAt(row) > 0) weights.set(level, (weights.get(level) ?? 0) + weightAt(row));
    total += weightAt(row);
  }
  const sorted = [...weights.keys()].sort();
  const first = baseline ?? sorted[0];
  if (!weights.has(first)) throw new ColumnError(name, undefined, `has no level ${show(first)} to be its baseline`);
  if (sorted.length < 2)
    throw new ColumnError(name, undefined, `is constant, at ${show(first)}, like the intercept. Leave it out`);
  const levels = [first, ...sorted.filter((level) => level !== first)];
  const centres = levels.slice(1).map((level) => (weights.get(level) as number) / total);
  return { name, levels, centres, scales: centres.map((share) => Math.sqrt(share * (1 - share))) };
}

/** Checks the training columns, and chooses how each is coded. */
export function codePredictors(
  columns: Columns,
  names: string[],
  rows: number,
  weightAt: (row: number) => number,
  baselines: Record<string, string>,
): Predictor[] {
  const predictors = names.map((name) => {
    const column = columnOf(columns, name, rows);
    const baseline = Object.hasOwn(baselines, name) ? `${baselines[name]}` : undefined;
    return typeof column[0] === 'number'
      ? codeNumbers(name, column, weightAt)
      : codeLevels(name, column, weightAt, baseline);
  });
  const stray = Object.keys(baselines).find(
    (name) => !predictors.some((predictor) => predictor.name === name && predictor.levels),
  );
  if (stray !== undefined)
    throw new ColumnError(stray, undefined, 'has a baseline, and is not a categorical predictor');
  const terms = termsOf(predictors);
  if (new Set(terms).size < terms.length) {
    throw new ColumnError(
      terms.toSorted().find((term, i, all) => term === all[i + 1]) as string,
      undefined,
      'has the name of another term. Rename it',
    );
  }
  return predictors;
}

/** Writes rows of terms on demand, so that no matrix of them all is ever held. */
export class Design {
  readonly terms: number;
  private readonly sources: { predictor: Predictor; column: Column; indices: Map<string, number> | undefined }[];

  constructor(predictors: readonly Predictor[], columns: Columns, rows: number) {
    this.terms = termsOf(predictors).length;
    this.sources = predictors.map((predictor) => ({
      predictor,
      column: columnOf(columns, predictor.name, rows),
      indices: predictor.levels && new Map(predictor.levels.map((level, i) => [level, i])),
    }));
  }

  write(row: number, z: Float64Array, start: number): void {
    let at = start;
    z[at++] = 1;
    for (const { predictor, column, indices } of this.sources) {
      const { name, centres, scales } = predictor;
      if (!indices) {
        z[at++] = (numberAt(column, name, row) - centres[0]) / scales[0];
        continue;
      }
      const index = indices.get(levelAt(column, name, row));
      if (index === undefined) {
        const known = [...indices.keys()].slice(0, 20).map(show).join(', ');
        throw new ColumnError(
          name,
          row,
          `has the level ${show(column[row])}, which the fit did not see. It saw ${known}${indices.size > 20 ? ' and more' : ''}`,
        );
      }
      for (let i = 0; i < centres.length; i++) z[at++] = (Number(index === i + 1) - centres[i]) / scales[i];
    }
  }
}
