// Cells as Parquet and Arrow store them.
import { storedIn } from '../blocks.js';
import { textOf } from '../cells.js';
import { daysOf, ticksOf } from '../exact-text.js';
import { PackedText } from '../packed-text.js';
import type { Stored } from '../stored.js';
import type { Cell, Cells, Content, Field } from '../types.js';

function storedCell(cell: NonNullable<Cell>, { type, clock }: Field): Cell {
  if (type === 'float64' || type === 'float32' || type === 'int32') return Number(cell);
  if (type === 'text') return textOf(cell);
  if (type === 'date') return daysOf(cell as string);
  if (type === 'timestamp') return ticksOf(cell as string, clock?.digits ?? 3);
  return type === 'boolean' ? cell : BigInt(cell);
}

const ARRAY_TYPES: Partial<Record<Field['type'], new (values: never) => Cells>> = {
  int32: Int32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Without nulls, numbers are a typed array and text is packed. */
function stored(column: Stored, field: Field): Stored {
  const ArrayType = ARRAY_TYPES[field.type];
  if (column instanceof PackedText || column.constructor === ArrayType) return column;
  const cells = new Array<Cell>(column.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = column[row];
    cells[row] = cell === null ? null : storedCell(cell, field);
  }
  if (cells.includes(null)) return cells;
  return ArrayType ? new ArrayType(cells as never) : field.type === 'text' ? PackedText.of(cells as string[]) : cells;
}

/** Groups of columns with at least so many rows, or with so many cells if that comes first. Each column is in pieces. */
export async function* storedGroups(
  { fields, blocks }: Content,
  rows: number,
  cells: number,
): AsyncGenerator<Stored[][]> {
  let held: Stored[][] = [];
  let length = 0;
  const group = (): Stored[][] => fields.map((_, column) => held.map((columns) => columns[column]));
  for await (const block of blocks) {
    if (block.length === 0) continue;
    held.push(storedIn(block).map((column, i) => stored(column, fields[i])));
    length += block.length;
    if (length < rows && length * fields.length < cells) continue;
    yield group();
    [held, length] = [[], 0];
  }
  if (length > 0) yield group();
}
