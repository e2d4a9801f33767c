import type { Column, Data, Json } from '../regression/index.js';
import { quoted } from '../util/wording.js';
import { joinCells } from './blocks.js';
import { numericColumns } from './column-kinds.js';
import { TableError } from './errors.js';
import { readingOf } from './reading.js';
import type { RowPlaces } from './row-names.js';
import { readRows } from './rows.js';
import { poolTop } from './top.js';
import type { PredictorColumn, Rows, Selection, Table } from './types.js';

export interface CollectOptions {
  parts: readonly number[];
  /** One whose first rows mostly hold numbers is numeric, and any other is categorical. */
  predictors?: readonly number[] | undefined;
  /** Those predictors whose cells are all levels, numbers and NA too. */
  categorical?: readonly number[] | undefined;
  weights?: number | undefined;
  /** The column whose values say which rows belong together. It may be a predictor too. */
  clusters?: number | undefined;
  /** Keeps so many of the largest parts, and adds up the others as `other`. */
  top?: number | undefined;
  onInvalid?: 'stop' | 'skip' | undefined;
  onInvalidRow?: Selection['onInvalidRow'];
  /** Is given the place of each row that is collected. */
  places?: RowPlaces | undefined;
}

function checkNames({ name: file, fields }: Table, columns: readonly number[], role: string): void {
  const seen = new Set<string>();
  for (const column of columns) {
    const name = fields[column].name.trim();
    if (name === '') throw new TableError('column-name', `${file}: column ${column + 1} needs a name to be a ${role}.`);
    if (seen.has(name))
      throw new TableError(
        'column-name',
        `${file}: the column ${quoted(name)} has the name of another ${role}. Rename one.`,
      );
    seen.add(name);
  }
}

/** Reads the whole table into what `fit` takes, with `close: true`. */
export async function collectData(table: Table, options: CollectOptions): Promise<Data & { x: Float64Array }> {
  const { parts, predictors: columns = [], categorical = [], weights, clusters, onInvalid, onInvalidRow } = options;
  const read = [...new Set(clusters === undefined ? columns : [...columns, clusters])];
  checkNames(table, parts, 'part');
  checkNames(table, columns, 'predictor');
  checkNames(table, read, 'predictor or cluster');
  const typed = columns.filter((column) => /int|float/.test(table.fields[column].type));
  const numeric = new Set([...typed, ...numericColumns(table, columns)]);
  const isLevels = (column: number): boolean => categorical.includes(column) || !columns.includes(column);
  const predictors = read.map(
    (column): PredictorColumn => ({
      column,
      kind: isLevels(column) ? 'levels' : numeric.has(column) ? 'numbers' : 'text',
    }),
  );
  const blocks: Pick<Rows, 'x' | 'weights' | 'predictors'>[] = [];
  for await (const rows of readRows(table, { parts, predictors, weights, onInvalid, onInvalidRow })) {
    blocks.push({ x: rows.x, weights: rows.weights, predictors: rows.predictors });
    options.places?.add(rows);
  }
  if (blocks.length === 0) throw new TableError('empty', `${table.name}: the table has no rows.`);
  const nameOf = (column: number): string => table.fields[column].name.trim();
  const valuesOf = (name: string): Column => joinCells(blocks.map((block) => block.predictors[name])) as Column;
  const predictorOrder = columns.map(nameOf);
  const all = joinCells(blocks.map(({ x }) => x)) as Float64Array;
  const { names, x, other } = poolTop(table, parts, all, options.top);
  const reading = readingOf(table, parts, other);
  return {
    parts: names,
    x,
    ...(reading && { reading: reading as Json }),
    predictors: Object.fromEntries(predictorOrder.map((name) => [name, valuesOf(name)])),
    predictorOrder,
    ...(clusters !== undefined && { clusters: valuesOf(nameOf(clusters)) }),
    weights: weights === undefined ? undefined : (joinCells(blocks.map((block) => block.weights)) as Float64Array),
  };
}
