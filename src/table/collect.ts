import type { Data, Json } from '../regression/index.js';
import { quoted } from '../util/wording.js';
import { joinCells } from './blocks.js';
import { TableError } from './errors.js';
import { numericColumns } from './guess.js';
import { readingOf } from './reading.js';
import { predictorName, readRows } from './rows.js';
import { poolTop } from './top.js';
import type { PredictorColumn, Rows, Table } from './types.js';

export interface CollectOptions {
  parts: readonly number[];
  /** One whose first rows mostly hold numbers is numeric, and any other is categorical. */
  predictors?: readonly number[] | undefined;
  /** Those predictors whose cells are all levels, numbers and NA too. */
  categorical?: readonly number[] | undefined;
  weights?: number | undefined;
  /** Keeps so many of the largest parts, and adds up the others as `other`. */
  top?: number | undefined;
  onInvalid?: 'stop' | 'skip' | undefined;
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
  const { parts, predictors: columns = [], categorical = [], weights, onInvalid } = options;
  checkNames(table, parts, 'part');
  checkNames(table, columns, 'predictor');
  const numeric = new Set(numericColumns(table, columns));
  const predictors = columns.map(
    (column): PredictorColumn => ({
      column,
      kind: categorical.includes(column) ? 'levels' : numeric.has(column) ? 'numbers' : 'text',
    }),
  );
  const blocks: Pick<Rows, 'x' | 'weights' | 'predictors'>[] = [];
  for await (const rows of readRows(table, { parts, predictors, weights, onInvalid }))
    blocks.push({ x: rows.x, weights: rows.weights, predictors: rows.predictors });
  if (blocks.length === 0) throw new TableError('empty', `${table.name}: the table has no rows.`);
  const predictorOrder = predictors.map((predictor) => predictorName(table, predictor));
  const values = predictorOrder.map((name) => [name, joinCells(blocks.map((block) => block.predictors[name]))]);
  const all = joinCells(blocks.map(({ x }) => x)) as Float64Array;
  const { names, x, other } = poolTop(table, parts, all, options.top);
  const reading = readingOf(table, parts, other);
  return {
    parts: names,
    x,
    ...(reading && { reading: reading as Json }),
    predictors: Object.fromEntries(values),
    predictorOrder,
    weights: weights === undefined ? undefined : (joinCells(blocks.map((block) => block.weights)) as Float64Array),
  };
}
