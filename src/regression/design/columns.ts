// From the caller's columns to numbers: values, days since 1970, or the places of levels.
import { show, typeName } from '../../util/show.js';
import { ColumnError } from '../errors.js';
import type { Column, Predictor } from '../types.js';

export type Columns = Record<string, Column>;

export const DATA_FIELDS = ['parts', 'x', 'predictors', 'predictorOrder', 'weights', 'clusters', 'reading'];

const DAY_MS = 86_400_000;
const ISO_DATE = /^(\d{4})([-/])(\d\d)\2(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const YEAR_LAST = /^(\d\d?)([./-])(\d\d?)\2(\d{4})(?: (\d\d?)(:\d\d(?::\d\d)?))?$/;
const LEVELS_NAMED = 20;

export function checkColumn(name: string, column: Column | undefined, rows?: number): Column {
  if (column === undefined) throw new ColumnError(name, undefined, 'is missing from the predictors');
  if (!Array.isArray(column) && !ArrayBuffer.isView(column))
    throw new ColumnError(name, undefined, `must be an array; got ${show(column)}`);
  if (rows !== undefined && column.length !== rows)
    throw new ColumnError(name, undefined, `has ${column.length} values; expected ${rows}, one a row`);
  return column;
}

export function columnNamed(columns: Columns, name: string, rows?: number): Column {
  return checkColumn(name, Object.hasOwn(columns, name) ? columns[name] : undefined, rows);
}

function refuse(name: string, row: number, value: unknown, expected: string): never {
  const missing = value === undefined || value === null || value === '' || Number.isNaN(value);
  throw new ColumnError(
    name,
    row,
    missing ? 'has a missing value. Fill it in, or leave the row out' : `is ${show(value)}; expected ${expected}`,
  );
}

/** NaN for what is not a date. A time without a zone is taken as UTC, so that a model is the same everywhere. */
function daysOf(value: unknown): number {
  if (typeof value !== 'string') return typeName(value) === 'Date' ? Number(value) / DAY_MS : NaN;
  const [, year, , month, day, time = '00:00', zone = 'Z'] = ISO_DATE.exec(value) ?? [];
  const date = `${year}-${month}-${day}`;
  // The parser would take February 30 for a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return NaN;
  return Date.parse(`${date}T${time}${zone}`) / DAY_MS;
}

/** A date with the year last as ISO 8601 text. Any other value stays as it is. */
function inIsoOrder(value: unknown, order: Predictor['date']): unknown {
  const match = typeof value === 'string' && order !== true && YEAR_LAST.exec(value);
  if (!match) return value;
  const [, first, , second, year, hour = '0', rest = ':00'] = match;
  const [month, day] = (order === 'day-first' ? [second, first] : [first, second]).map((digits) =>
    digits.padStart(2, '0'),
  );
  return `${year}-${month}-${day}T${hour.padStart(2, '0')}${rest}`;
}

/** How a column writes its dates, or undefined if its first cell is none. */
function dateOrderOf(name: string, column: Column): Predictor['date'] {
  if (!Number.isNaN(daysOf(column[0]))) return true;
  const orders = (['day-first', 'month-first'] as const).filter(
    (order) => !Number.isNaN(daysOf(inIsoOrder(column[0], order))),
  );
  // Only the day is written first with full stops.
  if (orders.length < 2 || `${column[0]}`.includes('.')) return orders[0];
  for (let row = 1; row < column.length; row++) {
    const possible = orders.filter((order) => !Number.isNaN(daysOf(inIsoOrder(column[row], order))));
    if (possible.length === 1) return possible[0];
  }
  const remedy = 'Write them like 2020-12-31, or make the column categorical';
  throw new ColumnError(
    name,
    undefined,
    `has dates such as ${show(column[0])}, in which either the day or the month may be first. ${remedy}`,
  );
}

function levelAt(column: Column, name: string, row: number): string {
  const value = column[row];
  if ((typeof value === 'string' && value !== '') || typeof value === 'boolean' || Number.isFinite(value))
    return `${value}`;
  return Number.isNaN(daysOf(value)) ? refuse(name, row, value, 'a level, as text') : (value as Date).toISOString();
}

/** The predictor that a training column makes. Its levels are those of the rows that are `kept`. */
export function describeColumn(
  name: string,
  column: Column,
  kept: Int32Array,
  isCategorical: boolean,
  baseline: string | undefined,
): Predictor {
  if (!isCategorical && typeof column[0] === 'number') return { name };
  const date = !isCategorical && baseline === undefined && dateOrderOf(name, column);
  if (date) return { name, date };
  const seen = new Set<string>();
  for (const row of kept) seen.add(levelAt(column, name, row));
  const sorted = [...seen].sort(typeof column[0] === 'number' ? (a, b) => Number(a) - Number(b) : undefined);
  const first = baseline ?? sorted[0];
  if (!seen.has(first))
    throw new ColumnError(
      name,
      undefined,
      `has no level ${show(first)} to be its baseline. It has ${listLevels(sorted)}`,
    );
  if (sorted.length < 2)
    throw new ColumnError(name, undefined, `is constant, at ${show(first)}, like the intercept. Leave it out`);
  return { name, levels: [first, ...sorted.filter((level) => level !== first)] };
}

function listLevels(levels: string[]): string {
  return `${levels.slice(0, LEVELS_NAMED).map(show).join(', ')}${levels.length > LEVELS_NAMED ? ' and more' : ''}`;
}

function readNumbers(name: string, column: Column, rows: Int32Array | undefined): Float64Array {
  const values = new Float64Array((rows ?? column).length);
  for (let i = 0; i < values.length; i++) {
    const row = rows ? rows[i] : i;
    if (!Number.isFinite(column[row])) refuse(name, row, column[row], 'a finite number');
    values[i] = column[row] as number;
  }
  return values;
}

/** The numbers for these rows of a predictor's column, or for all of them. */
export function readColumn({ name, levels, date }: Predictor, column: Column, rows?: Int32Array): Float64Array {
  if (!levels && !date) return readNumbers(name, column, rows);
  const values = new Float64Array((rows ?? column).length);
  const places = levels && new Map(levels.map((level, i) => [level, i]));
  for (let i = 0; i < values.length; i++) {
    const row = rows ? rows[i] : i;
    const cell = column[row];
    const value = places ? places.get(levelAt(column, name, row)) : daysOf(inIsoOrder(cell, date));
    if (value !== undefined && Number.isFinite(value)) values[i] = value;
    else if (!levels) refuse(name, row, cell, 'a date such as 2020-12-31');
    else
      throw new ColumnError(
        name,
        row,
        `has the level ${show(cell)}, which the fit did not see. It saw ${listLevels(levels)}`,
      );
  }
  return values;
}

/** Each kept row's cluster, numbered from 0 in the sorted order of their values. */
export function readClusters(column: Column, kept: Int32Array): Int32Array {
  const labels = Array.from(kept, (row) => levelAt(column, 'clusters', row));
  const places = new Map([...new Set(labels)].sort().map((label, i) => [label, i]));
  if (places.size < 2) throw new ColumnError('clusters', undefined, 'has the same value in every row');
  return Int32Array.from(labels, (label) => places.get(label) as number);
}
