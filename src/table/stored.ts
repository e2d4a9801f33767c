// A column as it is held: as cells, or as text that is still packed.
import { PackedText } from './packed-text.js';
import type { Cell, Cells } from './types.js';

export type Stored = Cells | PackedText;

export function unpacked(column: Stored): Cells {
  return column instanceof PackedText ? column.unpack() : column;
}

export function cellOf(column: Stored, row: number): Cell {
  return column instanceof PackedText ? column.textAt(row) : column[row];
}

/** A typed array is shared and not copied. */
export function sliceColumn(column: Stored, start: number, end: number): Stored {
  return ArrayBuffer.isView(column)
    ? (column as unknown as Float64Array).subarray(start, end)
    : column.slice(start, end);
}

/** In an array of the same kind. */
function picked<Values extends Cells>(values: Values, rows: ArrayLike<number>): Values {
  const some = new (values.constructor as ArrayConstructor)(rows.length);
  for (let i = 0; i < rows.length; i++) some[i] = values[rows[i]];
  return some as unknown as Values;
}

export function pickCells(column: Stored, rows: ArrayLike<number>): Stored {
  if (column instanceof PackedText)
    return new PackedText(column.pool, picked(column.starts, rows), picked(column.ends, rows));
  return picked(column, rows);
}

export function rowsIn(pieces: readonly Stored[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/** Pieces of one kind stay so. */
export function joinColumns(pieces: Stored[]): Stored {
  const [first] = pieces;
  if (pieces.length === 1) return first;
  if (pieces.every((piece) => piece instanceof PackedText)) return PackedText.joined(pieces);
  const length = rowsIn(pieces);
  const isTyped = !Array.isArray(first) && pieces.every((piece) => piece.constructor === first.constructor);
  const all = isTyped ? new (first.constructor as Float64ArrayConstructor)(length) : new Array<Cell>(length);
  let at = 0;
  for (const piece of pieces.map(unpacked)) {
    if (Array.isArray(all)) for (let i = 0; i < piece.length; i++) all[at + i] = piece[i];
    else all.set(piece as Float64Array, at);
    at += piece.length;
  }
  return all;
}
