// Cells as Parquet and Arrow store them.

import { quoted } from '../../util/wording.js';
import { joinCells } from '../blocks.js';
import { textOf } from '../cells.js';
import { TableError } from '../errors.js';
import { daysOf, ticksOf } from '../exact-text.js';
import type { Cell, Cells, Content, Field } from '../types.js';

const GROUP_CELLS = 2 ** 21;

export const ARRAY_TYPES = {
  int32: Int32Array,
  date: Int32Array,
  int64: BigInt64Array,
  timestamp: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

const encoder = new TextEncoder();

/** All the texts as UTF-8, and where each starts and ends. */
export function textBuffers(cells: Cell[]): { data: Uint8Array; valueOffsets: Int32Array } {
  const all = cells.join('');
  const [data, valueOffsets] = [encoder.encode(all), new Int32Array(cells.length + 1)];
  const isAscii = data.length === all.length;
  for (let row = 0; row < cells.length; row++) {
    const text = (cells[row] ?? '') as string;
    const start = valueOffsets[row];
    valueOffsets[row + 1] = start + (isAscii ? text.length : encoder.encodeInto(text, data.subarray(start)).written);
  }
  return { data, valueOffsets };
}

function storedCell(cell: NonNullable<Cell>, { name, type, clock }: Field): Cell {
  if (type === 'float64' || type === 'float32' || type === 'int32') return Number(cell);
  if (type === 'text') return textOf(cell);
  if (type === 'date') return daysOf(cell as string);
  if (type !== 'timestamp') return type === 'boolean' ? cell : BigInt(cell);
  const ticks = ticksOf(cell as string, clock?.digits ?? 3);
  if (ticks !== undefined) return ticks;
  const problem = `The column ${quoted(name)} has the time ${cell}, which this format cannot hold beside its others.`;
  throw new TableError('limit', `${problem} Write CSV.`);
}

function stored(column: Cells, field: Field): Cells {
  if (column.constructor === ARRAY_TYPES[field.type as keyof typeof ARRAY_TYPES]) return column;
  if (field.type === 'text' && Array.isArray(column) && column.every((cell) => typeof cell === 'string')) return column;
  const cells = new Array<Cell>(column.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = column[row];
    cells[row] = cell === null ? null : storedCell(cell, field);
  }
  return cells;
}

/** The columns of groups with at least so many rows, or fewer in a wide table. */
export async function* storedGroups({ fields, blocks }: Content, rows: number): AsyncGenerator<Cells[]> {
  let held: Cells[][] = [];
  let length = 0;
  const group = (): Cells[] => fields.map((_, column) => joinCells(held.map((columns) => columns[column])));
  for await (const block of blocks) {
    if (block.length === 0) continue;
    held.push(block.columns.map((column, i) => stored(column, fields[i])));
    length += block.length;
    if (length < rows && length * fields.length < GROUP_CELLS) continue;
    yield group();
    [held, length] = [[], 0];
  }
  if (length > 0) yield group();
}
