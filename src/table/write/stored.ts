// Cells as Parquet and Arrow store them.
import { joinCells } from '../blocks.js';
import { textOf } from '../cells.js';
import { daysOf, ticksOf } from '../exact-text.js';
import type { Cell, Cells, Content, Field } from '../types.js';

function storedCell(cell: NonNullable<Cell>, { type, clock }: Field): Cell {
  if (type === 'text') return textOf(cell);
  if (type === 'date') return daysOf(cell as string);
  if (type === 'timestamp') return ticksOf(cell as string, clock?.digits ?? 3);
  if (type === 'int64' || type === 'uint64') return BigInt(cell);
  return type === 'boolean' ? cell : Number(cell);
}

const ARRAY_TYPES: Partial<Record<Field['type'], new (length: number) => Cells>> = {
  int32: Int32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

function stored(cells: Cells, field: Field): Cells {
  if (cells.constructor === ARRAY_TYPES[field.type]) return cells;
  const values = new Array<Cell>(cells.length);
  for (let row = 0; row < cells.length; row++)
    values[row] = cells[row] === null ? null : storedCell(cells[row] as NonNullable<Cell>, field);
  return values;
}

/** Groups of columns with at least so many rows, or with so many cells if that comes first. */
export async function* storedGroups({ fields, blocks }: Content, rows: number, cells: number): AsyncGenerator<Cells[]> {
  let held: Cells[][] = [];
  let length = 0;
  const group = (): Cells[] => fields.map((_, column) => joinCells(held.map((columns) => columns[column])));
  for await (const block of blocks) {
    if (block.length === 0) continue;
    held.push(block.columns.map((column, i) => stored(column, fields[i])));
    length += block.length;
    if (length < rows && length * fields.length < cells) continue;
    yield group();
    [held, length] = [[], 0];
  }
  if (length > 0) yield group();
}
