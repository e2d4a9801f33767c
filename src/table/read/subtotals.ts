// Finds the rows in mid-table that are the sums of their neighbours.
import { textOf } from '../cells.js';
import { addNote } from '../errors.js';
import { looksNumeric, markShownBy, parseDigits, parseNumber } from '../numbers.js';
import type { Cell, DecimalMark, Table } from '../types.js';
import type { Note } from './format.js';
import type { Row } from './records.js';
import { FLOAT32_SLACK, offerSumsBelow } from './sums-below.js';
import { isNamedSubtotal, isTotalLabel, KEEP_TOTALS, labelIn, lastDigitOf, NAMED_ROWS, namedRows } from './totals.js';

/** Running sums are kept of so many columns, which are chosen by so many rows. */
export const [SUMMED_COLUMNS, JUDGED_ROWS, JUDGED_COLUMNS] = [4, 50, 500];

/** A subtotal may sum up so many groups before it. */
const REMEMBERED_GROUPS = 100;

/** A row that is not called a total has to match the sums in so many digits. */
const CONVINCING_DIGITS = 5;

/** No rounding explains a larger difference. */
const MOST_ROUNDING = 0.02;

/** The sums of the summed columns over some rows, and then the number of those rows. */
type Sums = Float64Array;

/** A file of columns makes a whole row only of what may be a total, as that takes longer than reading it. */
export interface Rows {
  length: number;
  cellsOf(column: number): ArrayLike<Cell | undefined>;
  isAfterGap(row: number): boolean;
  at(row: number): Row;
}

/** The first few rows of a kind, and their number. */
class Tally {
  readonly rows: Row[] = [];
  count = 0;

  add(row: Row): void {
    if (this.count++ < NAMED_ROWS) this.rows.push(row);
  }
}

/** Of the rows down to the next total, as a group's total may stand above it. */
function sumsBelow(columns: Float64Array[], end: number, from: number, isNamed: (row: number) => boolean): Sums {
  const sums = new Float64Array(columns.length + 1);
  for (let row = from + 1; row < end && !isNamed(row); row++) {
    for (const [k, numbers] of columns.entries()) sums[k] += numbers[row];
    sums[columns.length]++;
  }
  return sums;
}

/** Only the second half is searched, so that what waits stays within the size of a block. */
function lastGroupStart(length: number, startsGroup: (row: number) => boolean): number {
  for (let row = length - 1; 2 * row >= length; row--) if (startsGroup(row)) return row;
  return length;
}

export class Subtotals {
  private readonly columns: number[];
  private readonly mark: DecimalMark;
  private readonly unit: string;
  private readonly areParts: boolean;
  private readonly values: Float64Array;
  private readonly sums: Sums;
  /** The sums where the table and each of the last groups began. */
  private readonly starts: Sums[];
  private readonly leftOut = new Tally();
  /** Rows that look like totals and are read as data. */
  private readonly suspects = new Tally();
  /** The last row, unless it has been reported, and whether it holds the sums of those above. */
  private last: Row | undefined;
  private lastSumsUp = false;
  private waiting: Row[] = [];

  /** If the rows are parts, a taxon above its members is left for the choice of a rank. */
  constructor(firstRows: Row[], unit: string, areParts = false) {
    this.areParts = areParts;
    const top = firstRows.slice(0, JUDGED_ROWS).map(({ cells }) => cells.slice(0, JUDGED_COLUMNS));
    const amounts = (top[0] ?? []).map(
      (_, column) => top.filter((cells) => looksNumeric(cells[column]) && /[1-9]/.test(textOf(cells[column]))).length,
    );
    // Of equals those at the right, as years and codes tend to come first.
    this.columns = [...amounts.keys()]
      .filter((column) => amounts[column] > 0)
      .sort((a, b) => amounts[b] - amounts[a] || b - a)
      .slice(0, SUMMED_COLUMNS);
    this.mark = top.some((cells) => cells.some((cell) => markShownBy(cell) === ',')) ? ',' : '.';
    this.unit = unit;
    this.values = new Float64Array(this.columns.length);
    this.sums = new Float64Array(this.columns.length + 1);
    this.starts = [this.sums.slice()];
  }

  /** The rows without the subtotals. Unless these are the last, some may wait for the next call. */
  pass(more: Row[], examinesLabels: boolean, isLast = true): Row[] {
    const rows = this.waiting.length > 0 ? [...this.waiting, ...more] : more;
    const { totals, end } = this.find(
      {
        length: rows.length,
        cellsOf: (column) => rows.map(({ cells }) => cells[column]),
        isAfterGap: (row) => rows[row].afterGap,
        at: (row) => rows[row],
      },
      examinesLabels || rows !== more,
      isLast,
    );
    this.waiting = rows.slice(end);
    return totals.size === 0 && end === rows.length ? rows : rows.filter((_, row) => row < end && !totals.has(row));
  }

  /** The subtotals among the next rows, up to `end`. The rest are to be given again, as their group may go on in the next block. */
  find(rows: Rows, examinesLabels: boolean, isLast: boolean): { totals: Set<number>; end: number } {
    const { columns, values, sums, starts } = this;
    const isNamed = (row: number): boolean => examinesLabels && isNamedSubtotal(rows.at(row));
    const numbers = columns.map((column) => this.numbersIn(rows.cellsOf(column)));
    const totals = new Set<number>();
    const heads = this.headsIn(rows, numbers);
    const mayWait = !isLast && (examinesLabels || heads.size > 0);
    const end = mayWait ? lastGroupStart(rows.length, (row) => heads.has(row) || isNamed(row)) : rows.length;
    for (let row = 0; row < end; row++) {
      if (rows.isAfterGap(row)) this.startGroup();
      const start = starts[starts.length - 1];
      let isNear = false;
      for (let k = 0; k < columns.length; k++) {
        const value = numbers[k][row];
        const reach = MOST_ROUNDING * value;
        isNear ||= Math.abs(sums[k] - start[k] - value) < reach || Math.abs(sums[k] - value) < reach;
        values[k] = value;
      }
      const below = isNamed(row) ? sumsBelow(numbers, rows.length, row, isNamed) : undefined;
      const head = heads.size > 0 && heads.get(row);
      const verdict = head || (below || isNear ? this.judge(rows.at(row), below) : 'data');
      if (verdict === 'total') totals.add(row);
      else {
        for (let k = 0; k < columns.length; k++) sums[k] += values[k];
        sums[columns.length]++;
      }
      const isReported = verdict === 'total' || verdict === 'suspect';
      if (isReported) {
        (verdict === 'total' ? this.leftOut : this.suspects).add(rows.at(row));
        this.startGroup();
      }
      if (row === end - 1)
        [this.last, this.lastSumsUp] = [isReported ? undefined : rows.at(row), verdict === 'perhaps'];
    }
    return { totals, end };
  }

  end(note: Note): void {
    const { leftOut, suspects, last, unit } = this;
    if (last && (this.lastSumsUp || isTotalLabel(labelIn(last)) || labelIn(last) === 'All')) suspects.add(last);
    if (leftOut.count > 0)
      note(
        'totals-left-out',
        `left out the rows that are sums of others: ${namedRows(leftOut.rows, leftOut.count, unit)}.`,
        KEEP_TOTALS,
      );
    if (suspects.count > 0)
      note(
        'totals-read',
        `read as data what may be totals: ${namedRows(suspects.rows, suspects.count, unit)}. Delete any that are.`,
      );
  }

  /** The rows of any name that are the sums of those below. Every row gets this chance, so more rows call for more digits. */
  private headsIn(rows: Rows, numbers: Float64Array[]): Map<number, 'total' | 'suspect'> {
    const heads = new Map<number, 'total' | 'suspect'>();
    if (this.areParts || numbers.length < 2) return heads;
    const needed = CONVINCING_DIGITS + 1 + Math.log10(this.sums[numbers.length] + rows.length);
    offerSumsBelow(numbers, (row, sums) => {
      if (numbers.filter((amounts, k) => Math.abs(amounts[row] - sums[k]) <= FLOAT32_SLACK * sums[k]).length < 2)
        return false;
      this.values.set(numbers.map((amounts) => amounts[row]));
      if (this.matchingDigits(rows.at(row), sums, false) < needed) return false;
      // The first row of a steady fall to zero is the sum of the next two.
      heads.set(row, sums[numbers.length] > 2 ? 'total' : 'suspect');
      return true;
    });
    return heads;
  }

  private startGroup(): void {
    if (this.starts.push(this.sums.slice()) > REMEMBERED_GROUPS) this.starts.splice(1, 1);
  }

  /** What is no number is 0. */
  private numbersIn(cells: ArrayLike<Cell | undefined>): Float64Array {
    const numbers = new Float64Array(cells.length);
    if (cells instanceof Float64Array) for (let row = 0; row < cells.length; row++) numbers[row] = cells[row] || 0;
    else for (let row = 0; row < cells.length; row++) numbers[row] = this.numberIn(cells[row]);
    return numbers;
  }

  private numberIn(cell: Cell | undefined): number {
    if (typeof cell !== 'string') return Number(cell) || 0;
    const value = parseDigits(cell, this.mark.charCodeAt(0));
    return Number.isNaN(value) ? (cell && parseNumber(cell, this.mark)) || 0 : value;
  }

  /** The digits in which the row matches the sums, or 0 unless most of its numbers do. A year or a share need not. */
  private matchingDigits({ cells }: Row, sums: Sums, named: boolean): number {
    const count = sums[this.columns.length];
    let [stated, matching, digits] = [0, 0, 0];
    for (const [k, value] of this.values.entries()) {
      if (value === 0 && !(sums[k] > 0 && looksNumeric(cells[this.columns[k]]))) continue;
      const unit = lastDigitOf(cells[this.columns[k]]);
      const rounding = named ? Math.min(((count + 1) * unit) / 2, MOST_ROUNDING * Math.abs(value)) : 0;
      stated++;
      if (Math.abs(sums[k] - value) > Math.max(rounding, unit / 2) + FLOAT32_SLACK * Math.abs(value)) continue;
      matching++;
      digits += Math.log10(1 + Math.abs(value) / unit);
    }
    const needed = count === 1 ? stated : named ? stated / 2 : Math.max(2, (stated + 1) / 2);
    return count >= (named ? 1 : 2) && matching >= needed ? digits : 0;
  }

  /** `below` is given for a row that is called a total. */
  private judge(row: Row, below: Sums | undefined): 'total' | 'suspect' | 'perhaps' | 'data' {
    const starts = below ? this.starts : [this.starts[0], this.starts[this.starts.length - 1]];
    const groups = starts.map((start) => this.sums.map((sum, k) => sum - start[k]));
    if (below) return [...groups, below].some((sums) => this.matchingDigits(row, sums, true) > 0) ? 'total' : 'suspect';
    const matched = groups.filter((sums) => this.matchingDigits(row, sums, false) > 0);
    if (matched.length === 0) return 'data';
    if (/^(all|sums?)\b/i.test(textOf(labelIn(row)))) return 'total';
    const convincing = matched.find((sums) => this.matchingDigits(row, sums, false) >= CONVINCING_DIGITS);
    // The third row of a steady rise from zero is the sum of the first two.
    const hasThreeRows = (sums: Sums): boolean => sums[this.columns.length] > 2;
    if (convincing && hasThreeRows(convincing)) return 'total';
    return convincing || matched.some(hasThreeRows) ? 'suspect' : 'perhaps';
  }
}

/** For a table whose rows were no samples. The cells of a sample's row start with its names. */
export function withoutSubtotals<Sample>(
  table: Table,
  samples: Sample[],
  unit: string,
  rowOf: (sample: Sample, index: number) => Row,
): Sample[] {
  if (table.keepsTotals) return samples;
  const rows = samples.map(rowOf);
  const subtotals = new Subtotals(rows, unit);
  const kept = new Set(subtotals.pass(rows, true));
  subtotals.end((code, text, remedy) => addNote(table, code, `${table.name}: ${text}`, remedy));
  return samples.filter((_, i) => kept.has(rows[i]));
}
