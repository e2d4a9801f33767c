import type { InvalidRowError } from '../index.js';
import { columnsOf, pickRows, resized } from './blocks.js';
import { Columns } from './columns.js';
import { addNote, TableError } from './errors.js';
import { withLookahead } from './lookahead.js';
import { NumberReader } from './number-reader.js';
import { numericColumnsOf, readRows } from './rows.js';
import type { Block, Cell, Cells, Content, Field, Rows, Selection, Table } from './types.js';

/** The new columns' values for the valid rows: row-major, in one array or in several that stand side by side. */
export type Compute = (rows: Rows) => Promise<ArrayLike<number> | ArrayLike<number>[]>;

/** Fields for results, under names that the table does not have. */
function newFields(table: Table, names: readonly string[]): Field[] {
  const unused = new Columns(table).unused(names);
  const clashes = names.flatMap((name, i) => (unused[i] === name ? [] : i));
  if (clashes.length > 0) {
    const more = clashes.length > 1 ? `, and likewise for ${clashes.length - 1} more` : '';
    addNote(
      table,
      'renamed',
      `The input has a column ${names[clashes[0]]}, so the new one is ${unused[clashes[0]]}${more}.`,
    );
  }
  return unused.map((name) => ({ name, type: 'float64' }));
}

/** Runs work on rows, and words the engine's refusal of one in the file's terms. */
async function placingFaults<Result>(table: Table, rows: Rows, work: (rows: Rows) => Promise<Result>): Promise<Result> {
  try {
    return await work(rows);
  } catch (error) {
    if ((error as Error).name !== 'InvalidRowError') throw error;
    const { row, field, problem } = error as InvalidRowError;
    throw new TableError(
      'invalid-row',
      `${table.place(rows.block, rows.indices?.[row] ?? row)}: ${field === 'x' ? 'the composition' : field} ${problem}.`,
    );
  }
}

function spread(values: Cells, indices: number[], length: number): Cells {
  const cells = new Array<Cell>(length).fill(null);
  for (const [i, row] of indices.entries()) cells[row] = values[i];
  return cells;
}

/**
 * The table with more columns, computed as it is read. With `typed`, the text columns that are read as numbers become
 * numbers, as suits formats that have types. They stay text if invalid rows are kept. With `copies`, each row comes so many times.
 * With `ahead`, `compute` is called for so many more blocks without waiting for the first.
 */
export function addColumns(
  table: Table,
  selection: Selection & { typed?: boolean | undefined; copies?: number | undefined; ahead?: number | undefined },
  names: readonly string[],
  compute: Compute,
): Content {
  const keep = selection.onInvalid === 'keep';
  const numeric = numericColumnsOf(selection);
  const parts = new Map(selection.parts?.map((column, i) => [column, i]));
  const retyped = new Set(
    selection.typed && !keep ? numeric.filter((column) => table.fields[column].type === 'text') : [],
  );
  async function extend(rows: Rows): Promise<Block> {
    const { indices, length } = rows;
    const block = indices && !keep ? pickRows(rows.block, indices) : rows.block;
    // They are copied first, as `compute` may change them.
    const shares = retyped.size > 0 ? columnsOf(rows.x.slice(), selection.parts?.length ?? 0) : [];
    const computed = length > 0 ? await placingFaults(table, rows, compute) : [];
    const arrays = (typeof computed[0] === 'number' ? [computed] : computed) as ArrayLike<number>[];
    const added: Cells[] =
      length > 0 ? arrays.flatMap((values) => columnsOf(values, values.length / length)) : names.map(() => []);
    if (added.length !== names.length)
      throw new RangeError(`compute gave ${added.length} columns for ${names.length} names.`);
    const numbers = new NumberReader(table, block, numeric);
    const own = block.columns.map((cells, column) =>
      retyped.has(column) ? (shares[parts.get(column) ?? -1] ?? numbers.read([column])) : cells,
    );
    const results = added.map((values) => (indices && keep ? spread(values, indices, block.length) : values));
    return { ...block, columns: [...own, ...results] };
  }
  async function* blocks(): AsyncGenerator<Block> {
    const narrowed = {
      ...table,
      blocks: resized(table.blocks, table.fields.length + names.length, selection.copies ?? 1),
    };
    const source = readRows(narrowed, selection);
    try {
      yield* withLookahead(() => source.next().then(({ value }) => value && extend(value)), selection.ahead ?? 0);
    } finally {
      await source.return(undefined);
    }
  }
  const own = table.fields.map((field, column): Field => (retyped.has(column) ? { ...field, type: 'float64' } : field));
  return { fields: [...own, ...newFields(table, names)], blocks: blocks() };
}
