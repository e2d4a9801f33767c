import { TableError } from './errors.js';
import { MAX_HELD_CELLS } from './limits.js';
import type { Block, Cell, Cells, Table } from './types.js';

/** A block that fits the processor's cache, unless that would leave a wide table too few rows to pay for the work on each column. */
const [USUAL_CELLS, FEWEST_ROWS, MOST_CELLS] = [2 ** 16, 256, 2 ** 21];

export function rowsPerBlock(columns: number): number {
  const rows = Math.min(Math.max(USUAL_CELLS / Math.max(columns, 4), FEWEST_ROWS), MOST_CELLS / columns);
  // A power of two divides the batches and row groups that files usually have.
  return 2 ** Math.round(Math.log2(rows));
}

/** A block of rows that follow `before` others. */
export function numberedBlock(columns: Cells[], length: number, before: number): Block {
  const lines = new Float64Array(length);
  for (let row = 0; row < length; row++) lines[row] = before + row + 1;
  return { length, columns, lines };
}

/** A typed array is shared and not copied. */
export function sliceCells(cells: Cells, start: number, end: number): Cells {
  return ArrayBuffer.isView(cells) ? (cells as unknown as Float64Array).subarray(start, end) : cells.slice(start, end);
}

/** In an array of the same kind. */
function pickCells(cells: Cells, rows: readonly number[]): Cells {
  const some = new (cells.constructor as ArrayConstructor)(rows.length);
  for (let i = 0; i < rows.length; i++) some[i] = cells[rows[i]];
  return some;
}

/** Typed arrays of one kind stay so. */
export function joinCells(pieces: Cells[]): Cells {
  const [first] = pieces;
  if (pieces.length === 1) return first;
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const isTyped = ArrayBuffer.isView(first) && pieces.every((piece) => piece.constructor === first.constructor);
  const all = isTyped ? new (first.constructor as Float64ArrayConstructor)(length) : new Array<Cell>(length);
  let at = 0;
  for (const piece of pieces) {
    if (Array.isArray(all)) for (let i = 0; i < piece.length; i++) all[at + i] = piece[i];
    else all.set(piece as Float64Array, at);
    at += piece.length;
  }
  return all;
}

export function pickRows(
  { columns, lines, files, notation, faults, partFaults }: Block,
  rows: readonly number[],
): Block {
  const pickFaults = <Value>(all: Map<number, Value>): Map<number, Value> =>
    new Map(rows.flatMap((row, i) => (all.has(row) ? [[i, all.get(row) as Value]] : [])));
  return {
    length: rows.length,
    columns: columns.map((cells) => pickCells(cells, rows)),
    lines: rows.map((row) => lines[row]),
    files: files && rows.map((row) => files[row]),
    notation,
    faults: faults && pickFaults(faults),
    partFaults: partFaults && pickFaults(partFaults),
  };
}

/** The blocks with so many copies of each row, cut so that none is large once it has so many columns. */
export async function* resized(blocks: Table['blocks'], width: number, copies: number): AsyncGenerator<Block> {
  const step = Math.ceil(MOST_CELLS / 2 / width);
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
export function columnsOf(values: ArrayLike<number>, width: number, Column = Float64Array): Float64Array[] {
  if (width === 1 && values instanceof Float64Array) return [values];
  return Array.from({ length: width }, (_, column) => {
    const cells = new Column(values.length / width);
    for (let row = 0; row < cells.length; row++) cells[row] = values[row * width + column];
    return cells;
  });
}

/** All the blocks of a table that has to be held in memory. */
export async function heldBlocks(table: Table): Promise<Block[]> {
  const blocks: Block[] = [];
  let cells = 0;
  for await (const block of table.blocks) {
    cells += block.length * table.fields.length;
    if (cells > MAX_HELD_CELLS)
      throw new TableError(
        'limit',
        `${table.name}: the table has to be held whole, and the limit is ${MAX_HELD_CELLS} cells.`,
      );
    blocks.push(block);
  }
  return blocks;
}

export function joinBlocks(blocks: Block[]): Block {
  const joined = (of: (block: Block) => unknown) => joinCells(blocks.map(of) as Cells[]);
  const faults = new Map<number, string>();
  let length = 0;
  for (const block of blocks) {
    for (const [row, problem] of block.faults ?? []) faults.set(length + row, problem);
    length += block.length;
  }
  const columns = blocks[0].columns.map((_, column) => joined((block) => block.columns[column]));
  const files = blocks[0].files && (joined((block) => block.files) as number[]);
  return { length, columns, lines: joined((block) => block.lines) as number[], files, faults };
}

/** The whole table as one block. It may not have a faulty row. */
export async function wholeOf(table: Table): Promise<Block> {
  const blocks = await heldBlocks(table);
  const whole = blocks.length > 0 ? joinBlocks(blocks) : table.preview;
  for (const [row, problem] of whole.faults ?? [])
    throw new TableError('malformed', `${table.place(whole, row)}: ${problem}.`);
  return whole;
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
