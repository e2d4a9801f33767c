// Reads the numbers of a block, and finds the rows in which they are not valid.
import { SUM_TOLERANCE } from '../index.js';
import { quoted } from '../util/wording.js';
import { isMissing, labelOf, textOf } from './cells.js';
import { columnKey } from './columns.js';
import { TableError } from './errors.js';
import { NumberReader } from './number-reader.js';
import { looksNumeric } from './numbers.js';
import type { Block, Cell, Fault, Table } from './types.js';
import { detectionLimitIn, mayMeanZero, zeroRemedy } from './zeros.js';

/** What the numbers in some columns may be. */
export interface Rule {
  least: number;
  expected: string;
  /** What is wrong with a row whose values are all the least. */
  ifAllLeast?: string;
}

export const AMOUNT: Rule = { least: 0, expected: 'a finite number, 0 or more' };
const PARTS: Rule = { ...AMOUNT, ifAllLeast: 'the composition is all zeros' };
export const LAMBDA: Rule = { ...AMOUNT, ifAllLeast: 'lambda is all zeros' };
export const ETA: Rule = {
  least: -Infinity,
  expected: 'a finite number or -Inf',
  ifAllLeast: 'eta is -Inf in every part',
};
export const PREDICTOR: Rule = { least: -Number.MAX_VALUE, expected: 'a finite number' };

export const SKIP_REMEDY = 'To go on past such rows, pass --on-invalid skip or keep.';

const HEADING_REMEDY = 'Delete the rows that are no samples, such as units and detection limits.';

export class BlockChecker {
  /** The first fault of each row. */
  readonly faults = new Map<number, Fault>();
  private readonly table: Table;
  private readonly block: Block;
  private readonly numbers: NumberReader;

  /** `numeric` are all the columns that will be read. */
  constructor(table: Table, block: Block, numeric: readonly number[]) {
    this.table = table;
    this.block = block;
    this.numbers = new NumberReader(table, block, numeric);
    for (const [row, problem] of block.faults ?? []) this.blame(row, undefined, () => problem);
  }

  blame(row: number, column: number | undefined, problem: () => string): void {
    const describe = () => ({ problem: `${this.table.place(this.block, row, column)}: ${problem()}.` });
    if (!this.faults.has(row)) this.faults.set(row, { code: 'invalid-row', describe });
  }

  readParts(parts: readonly number[]): Float64Array {
    const { partFaults } = this.block;
    if (parts.length === 0) return new Float64Array();
    for (const [row, fault] of partFaults ?? []) this.faults.set(row, fault);
    const x = this.read(parts, PARTS);
    // Sums have no percent signs, and their terms have been checked.
    if (!partFaults) this.checkPercentages(parts, x);
    return x;
  }

  read(columns: readonly number[], rule: Rule): Float64Array {
    const values = this.numbers.read(columns, rule === PARTS);
    const [width, { least, ifAllLeast }] = [columns.length, rule];
    for (let row = 0, start = 0; start < values.length; row++, start += width) {
      let present = ifAllLeast === undefined;
      let i = 0;
      for (; i < width; i++) {
        const value = values[start + i];
        if (!(value >= least && value < Infinity)) break;
        if (value > least) present = true;
      }
      if (i < width) this.blameCell(row, i, columns, values, rule);
      else if (!present) this.blame(row, undefined, () => ifAllLeast as string);
    }
    return values;
  }

  private blameCell(row: number, i: number, columns: readonly number[], values: Float64Array, rule: Rule): void {
    if (this.faults.has(row)) return;
    const [column, value] = [columns[i], values[row * columns.length + i]];
    this.blame(row, column, () =>
      Number.isNaN(value) ? this.numbers.problemAt(row, column) : `the value is ${value}; expected ${rule.expected}`,
    );
    if (rule !== PARTS) return;
    const cell = this.block.columns[column][row];
    const { describe } = this.faults.get(row) as Fault;
    const advise = (code: Fault['code'], remedy: () => string): void => {
      this.faults.set(row, { code, describe: () => ({ ...describe(), remedy: remedy() }) });
    };
    const forBlock = (): string => {
      const unread = columns.flatMap((part, k) =>
        Array.from(this.block.columns[part]).filter((_, other) => Number.isNaN(values[other * columns.length + k])),
      );
      return zeroRemedy(unread, this.table.shape.zero);
    };
    if (this.isHeading(row, columns)) advise('malformed', () => HEADING_REMEDY);
    else if (mayMeanZero(cell)) advise('zero', forBlock);
    else if (detectionLimitIn(cell)) advise('below-limit', forBlock);
    else if (isMissing(cell))
      advise(
        'zero',
        () =>
          `Pass --zero ${labelOf(cell)} if it means 0. If the value is unknown, --on-invalid skip leaves the row out.`,
      );
    // To leave out the rows that are above a limit would bias the sample.
    else if (/^\s*[>≥]/.test(textOf(cell))) advise('malformed', () => 'Write the value to use for it.');
  }

  /** Whether the parts are all words, as in a row of units or the header of a further table. A repeat of the header is harmless. */
  private isHeading(row: number, parts: readonly number[]): boolean {
    const { block, table } = this;
    const isWord = (cell: Cell): boolean =>
      /^[\s\p{L}%]/u.test(textOf(cell)) && !mayMeanZero(cell) && !isMissing(cell) && !looksNumeric(cell);
    if (parts.length < 2 || !parts.every((column) => isWord(block.columns[column][row]))) return false;
    const words = parts.map((column) => columnKey(textOf(block.columns[column][row])));
    const names = parts.map((column) => columnKey(table.fields[column].name));
    if (words.every((word, i) => word === names[i])) return false;
    if (new Set(words).isDisjointFrom(new Set(names))) return true;
    const problem = 'this is the header of a further table, whose columns differ.';
    throw new TableError(
      'malformed',
      `${table.place(block, row)}: ${problem}`,
      'Save each table in a file of its own.',
    );
  }

  /** Beside 60%, a bare 40 may be 40% or 4000%. Only a sum of 1 settles it. */
  private checkPercentages(parts: readonly number[], x: Float64Array): void {
    const { block, table } = this;
    const formatted = parts.some((column) => table.fields[column].percentLines);
    for (const row of formatted ? Array(block.length).keys() : this.numbers.percentRows) {
      const shares = x.subarray(row * parts.length, (row + 1) * parts.length);
      const textAt = (column: number): string => textOf(block.columns[column][row]);
      const hasSign = (column: number): boolean =>
        table.fields[column].percentLines?.has(block.lines[row]) || textAt(column).includes('%');
      const bare = parts.find((column, i) => shares[i] > 0 && !hasSign(column));
      if (bare === undefined || !parts.some(hasSign)) continue;
      if (Math.abs(shares.reduce((sum, share) => sum + share) - 1) <= SUM_TOLERANCE) continue;
      this.blame(row, bare, () => `${quoted(textAt(bare))} has no percent sign, and other parts of the row have one`);
    }
  }
}
