import { TableError } from './errors.js';
import { MAX_HELD_CELLS } from './limits.js';
import type { Block, Cell, Cells, Table } from './types.js';

const BLOCK_CELLS = 2 ** 17;

export function rowsPerBlock(columns: number): number {
  return Math.ceil(BLOCK_CELLS / Math.max(columns, 4));
}

/** Rows that follow `before` others. */
export function numberedBlock(columns: Cells[], length: number, before: number): Block {
  const lines = new Float64Array(length);
  for (let row = 0; row < length; row++) lines[row] = before + row + 1;
  return { length, columns, lines };
}

/** A typed array is shared and not copied. */
export function sliceCells(cells: Cells, start: number, end: number): Cells {
  return ArrayBuffer.isView(cells) ? (cells as unknown as Float64Array).subarray(start, end) : cells.slice(start, end);
}

/** Typed arrays of one kind stay so. */
export function joinCells(pieces: Cells[]): Cells {
  const [first] = pieces;
  if (pieces.length === 1) return first;
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const isTyped = !Array.isArray(first) && pieces.every((piece) => piece.constructor === first.constructor);
  const all = isTyped ? new (first.constructor as Float64ArrayConstructor)(length) : new Array<Cell>(length);
  let at = 0;
  for (const piece of pieces) {
    if (Array.isArray(all)) for (let i = 0; i < piece.length; i++) all[at + i] = piece[i];
    else all.set(piece as Float64Array, at);
    at += piece.length;
  }
  return all;
}

export function pickRows({ columns, lines, faults }: Block, rows: readonly number[]): Block {
  return {
    length: rows.length,
    columns: columns.map((cells) => rows.map((row) => cells[row])),
    lines: rows.map((row) => lines[row]),
    faults: new Map(rows.flatMap((row, i) => (faults?.has(row) ? [[i, faults.get(row) as string]] : []))),
  };
}

/** The blocks with so many copies of each row, cut so that none is large once it has so many columns. */
export async function* resized(blocks: Table['blocks'], width: number, copies: number): AsyncGenerator<Block> {
  const step = 4 * rowsPerBlock(width);
  for await (const block of blocks) {
    if (copies === 1 && block.length <= step) {
      yield block;
      continue;
    }
    for (let start = 0, length = copies * block.length; start < length; start += step) {
      const rows = Array.from({ length: Math.min(step, length - start) }, (_, i) => Math.floor((start + i) / copies));
      yield pickRows(block, rows);
    }
  }
}

/** Every column of row-major values. */
export function columnsOf(values: ArrayLike<number>, width: number): Float64Array[] {
  return Array.from({ length: width }, (_, column) => {
    const cells = new Float64Array(values.length / width);
    for (let row = 0; row < cells.length; row++) cells[row] = values[row * width + column];
    return cells;
  });
}

/** The whole table as one block. It may not have a faulty row. */
export async function wholeOf(table: Table): Promise<Block> {
  const columns = table.fields.map((): Cell[] => []);
  const lines: number[] = [];
  for await (const block of table.blocks) {
    for (const [row, problem] of block.faults ?? []) throw new TableError(`${table.place(block, row)}: ${problem}.`);
    if ((lines.length + block.length) * columns.length > MAX_HELD_CELLS)
      throw new TableError(`${table.name}: the table has to be held whole, and the limit is ${MAX_HELD_CELLS} cells.`);
    for (const [column, cells] of block.columns.entries())
      for (let row = 0; row < block.length; row++) columns[column].push(cells[row]);
    for (let row = 0; row < block.length; row++) lines.push(block.lines[row]);
  }
  return { length: lines.length, columns, lines };
}

/** The first block that has rows, and the blocks from it on. */
export async function withPreview(
  source: AsyncGenerator<Block>,
  width: number,
): Promise<{ preview: Block; blocks: AsyncGenerator<Block> }> {
  let first = await source.next();
  while (!first.done && first.value.length === 0) first = await source.next();
  const preview: Block = first.value ?? numberedBlock(new Array(width).fill([]), 0, 0);
  async function* blocks(): AsyncGenerator<Block> {
    try {
      if (preview.length > 0) yield preview;
      for await (const block of source) if (block.length > 0) yield block;
    } finally {
      await source.return(undefined);
    }
  }
  return { preview, blocks: blocks() };
}
