import { quoted } from '../util/wording.js';
import { isBlank, textOf } from './cells.js';
import { TableError } from './errors.js';
import { looksNumeric, markShownBy, parseDigits, parseNumber } from './numbers.js';
import type { Block, Cell, DecimalMark, Notation, Table } from './types.js';
import { detectionLimitIn, zeroKey } from './zeros.js';

/** Enough cells that a mistyped one is outvoted. */
const VOTES = 200;

const HAS_MARK = /[.,]/;

/** Reads some columns of one block as numbers. The file's decimal mark is settled by the first block that shows it. */
export class NumberReader {
  /** The rows in which a cell had a percent sign. */
  readonly percentRows = new Set<number>();
  private readonly table: Table;
  private readonly block: Block;
  private readonly witnesses: readonly number[];
  private readonly examined = new Set<Notation>();

  /** `witnesses` are all the columns that will be read. */
  constructor(table: Table, block: Block, witnesses: readonly number[]) {
    this.table = table;
    this.block = block;
    this.witnesses = witnesses;
  }

  /** Row after row, with NaN for what is no number. Only parts have zeros and bounds in words. */
  read(columns: readonly number[], areParts = false): Float64Array {
    const values = new Float64Array(this.block.length * columns.length);
    const { zero, belowLimit } = this.table.shape;
    for (const [i, column] of columns.entries()) {
      const [cells, own] = [this.block.columns[column], values.subarray(i)];
      if (Array.isArray(cells)) this.readMixed(cells, column, own, columns.length);
      else copyNumbers(cells, own, columns.length);
      if (areParts && (zero || belowLimit !== undefined)) this.readZeros(column, own, columns.length);
    }
    return values;
  }

  /** Why a cell was read as NaN. */
  problemAt(row: number, column: number): string {
    const cell = this.block.columns[column][row];
    if (isBlank(cell)) return 'the cell is empty';
    const [text, mark] = [textOf(cell), this.notationOf(column)?.mark];
    if (/^\s*[<>≤≥]/.test(text)) return `${quoted(text)} is not a number but a bound`;
    if (text.startsWith('='))
      return `${quoted(text)} is a formula whose value was not saved. Open the file in a spreadsheet and save it`;
    const otherMark = !Number.isNaN(parseNumber(text, mark === ',' ? '.' : ','));
    return `${quoted(text)} is not a number${otherMark ? ` with "${mark ?? '.'}" as the decimal mark` : ''}`;
  }

  private notationOf(column: number): Notation | undefined {
    const { notation } = this.table.fields[column];
    return (notation?.isPerBlock && this.block.notation) || notation;
  }

  private readMixed(cells: Cell[], column: number, values: Float64Array, stride: number): void {
    const notation = this.notationOf(column);
    let mark = notation?.mark?.charCodeAt(0) ?? -1;
    for (let row = 0; row < cells.length; row++) {
      const cell = cells[row];
      if (typeof cell !== 'string') {
        values[row * stride] = cell === null || typeof cell === 'boolean' ? NaN : Number(cell);
        continue;
      }
      let value = parseDigits(cell, mark);
      if (Number.isNaN(value)) {
        value = this.readText(cell, row, notation);
        mark = notation?.mark?.charCodeAt(0) ?? -1;
      }
      values[row * stride] = value;
    }
  }

  private readZeros(column: number, values: Float64Array, stride: number): void {
    const { zero = [], belowLimit } = this.table.shape;
    const [cells, zeros] = [this.block.columns[column], new Set(zero.map(zeroKey))];
    // A code such as 999 may mean 0 too.
    const hasCodes = zero.some(looksNumeric);
    for (let row = 0; row < cells.length; row++) {
      if (!hasCodes && !Number.isNaN(values[row * stride])) continue;
      const limit = detectionLimitIn(cells[row]);
      if (zeros.has(zeroKey(cells[row]))) values[row * stride] = 0;
      else if (limit !== undefined && belowLimit !== undefined)
        values[row * stride] = belowLimit * this.readText(limit, row, this.notationOf(column));
    }
  }

  private readText(cell: string, row: number, notation: Notation | undefined): number {
    if (notation && !notation.mark && !this.examined.has(notation) && HAS_MARK.test(cell))
      notation.mark = this.inferMark(notation);
    if (cell.includes('%')) this.percentRows.add(row);
    return parseNumber(cell, notation?.mark ?? '.');
  }

  /** Undefined while every cell reads the same with either mark. */
  private inferMark(notation: Notation): DecimalMark | undefined {
    this.examined.add(notation);
    const { block, table } = this;
    const isOwn = (column: number): boolean => this.notationOf(column) === notation;
    const columns = this.witnesses.filter(isOwn);
    let [points, commas] = [0, 0];
    let doubt: { row: number; column: number; cell: string } | undefined;
    for (let row = 0; row < block.length && points + commas < VOTES; row++) {
      for (const column of columns) {
        const cell = detectionLimitIn(block.columns[column][row]) ?? block.columns[column][row];
        const mark = markShownBy(cell);
        if (mark === '.') points++;
        else if (mark === ',') commas++;
        else if (mark === 'either') doubt ??= { row, column, cell: cell as string };
      }
    }
    if (points + commas > 0) return points >= commas ? '.' : ',';
    if (!doubt) return undefined;
    const hasCommas = block.columns.some(
      (cells, column) => isOwn(column) && Array.from(cells).some((cell) => markShownBy(cell) === ','),
    );
    if (notation.prefersPoints && !hasCommas && doubt.cell.includes('.')) return '.';
    const readings = `${parseNumber(doubt.cell, '.')} or ${parseNumber(doubt.cell, ',')}`;
    throw new TableError(
      'decimal',
      `${table.place(block, doubt.row, doubt.column)}: ${quoted(doubt.cell)} could mean ${readings}.`,
      'Pass --decimal . for the first or --decimal , for the second.',
    );
  }
}

function copyNumbers(cells: ArrayLike<Cell>, values: Float64Array, stride: number): void {
  const { length } = cells;
  if (cells instanceof Float64Array) for (let row = 0; row < length; row++) values[row * stride] = cells[row];
  else if (cells instanceof BigInt64Array) {
    // By halves, as reading a bigint allocates one.
    const halves = new Int32Array(cells.buffer, cells.byteOffset, 2 * length);
    for (let row = 0; row < length; row++)
      values[row * stride] = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
  } else for (let row = 0; row < length; row++) values[row * stride] = Number(cells[row]);
}
