import { TableError } from './errors.js';
import { MAX_HELD_CELLS } from './limits.js';
import { cellOf, pickCells, type Stored, unpacked } from './stored.js';
import type { Block, Cell, Cells, Table } from './types.js';

/** A block that fits the processor's cache, unless that would leave a wide table too few rows to pay for the work on each column. */
const [USUAL_CELLS, FEWEST_ROWS, MOST_CELLS] = [2 ** 16, 256, 2 ** 21];

export function rowsPerBlock(columns: number): number {
  const rows = Math.min(Math.max(USUAL_CELLS / Math.max(columns, 4), FEWEST_ROWS), MOST_CELLS / columns);
  // A power of two divides the batches and row groups that files usually have.
  return 2 ** Math.round(Math.log2(rows));
}

/** Its text becomes strings only if `columns` is asked for. */
export class StoredBlock implements Block {
  readonly length: number;
  readonly stored: Stored[];
  readonly lines: ArrayLike<number>;
  readonly faults: Map<number, string> | undefined;
  private cells: Cells[] | undefined;

  constructor(stored: Stored[], lines: ArrayLike<number>, faults?: Map<number, string>) {
    this.length = lines.length;
    this.stored = stored;
    this.lines = lines;
    this.faults = faults;
  }

  get columns(): Cells[] {
    this.cells ??= this.stored.map(unpacked);
    return this.cells;
  }
}

export function storedIn(block: Block): Stored[] {
  return block instanceof StoredBlock ? block.stored : block.columns;
}

export function cellAt(block: Block, row: number, column: number): Cell {
  return cellOf(storedIn(block)[column], row);
}

export function cellsAt(block: Block, column: number): Cells {
  return unpacked(storedIn(block)[column]);
}

/** Rows that follow `before` others. */
export function numberedBlock(columns: Stored[], length: number, before: number): Block {
  const lines = new Float64Array(length);
  for (let row = 0; row < length; row++) lines[row] = before + row + 1;
  return new StoredBlock(columns, lines);
}

export function pickRows(block: Block, rows: readonly number[]): Block {
  const { lines, faults } = block;
  return new StoredBlock(
    storedIn(block).map((column) => pickCells(column, rows)),
    rows.map((row) => lines[row]),
    new Map(rows.flatMap((row, i) => (faults?.has(row) ? [[i, faults.get(row) as string]] : []))),
  );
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
export function columnsOf(values: ArrayLike<number>, width: number): Float64Array[] {
  if (width === 1 && values instanceof Float64Array) return [values];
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
