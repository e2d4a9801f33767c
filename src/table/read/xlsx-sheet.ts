import { isBlank, labelOf } from '../cells.js';
import { TableError } from '../errors.js';
import { DAY_MS } from '../exact-text.js';
import { MAX_HELD_CELLS } from '../limits.js';
import type { Cell } from '../types.js';
import { expectSound } from './format.js';
import { Row } from './records.js';
import type { Attributes, XmlVisitor } from './xlsx-archive.js';
import { isTrue, type NumberFormat, unescaped, type Workbook } from './xlsx-workbook.js';

const [DAY_0, DAY_0_OF_1904] = [Date.UTC(1899, 11, 30), Date.UTC(1904, 0, 1)];

/** Sheets count a 29 February 1900, which never was. */
const FALSE_LEAP_DAY = 60;
const [LAST_DAY, MOST_COLUMNS] = [2_958_465, 2 ** 14];

/** The 27 of `AB12`. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > 64; at++) column = 26 * column + (reference.charCodeAt(at) & 31);
  return column - 1;
}

const isGiven = (cell: Cell | undefined): boolean => cell !== undefined;
const lineOf = (reference: string): number => Number(reference.replace(/\D/g, ''));

function momentText(days: number, format: NumberFormat, countsFrom1904: boolean): string {
  // A fraction of a day is a hair off the millisecond.
  const ms = Math.round(days * DAY_MS);
  const iso = (time: number): string => labelOf(new Date(time).toISOString());
  if (format === 'time' || (days < 1 && !countsFrom1904)) {
    const hours = `${Math.floor(ms / 3_600_000)}`.padStart(2, '0');
    return hours + new Date(ms).toISOString().slice(13, -1).replace('.000', '');
  }
  return iso(ms + (countsFrom1904 ? DAY_0_OF_1904 : days < FALSE_LEAP_DAY ? DAY_0 + DAY_MS : DAY_0));
}

/** Collects a sheet's rows that are not empty. */
export class Sheet implements XmlVisitor {
  hidesCells = false;
  /** For each column, the rows in which it shows a percentage. */
  readonly percentLines: Set<number>[] = [];
  private readonly workbook: Workbook;
  private readonly mostRows: number;
  private readonly rows = new Map<number, Row>();
  private cells: Cell[] = [];
  private attributes: Attributes = {};
  private value: string | undefined;
  private formula: string | undefined;
  /** By column, the last formula whose results fill a range, and that range's last line. */
  private readonly arrays: { formula: string; bottom: number }[] = [];
  private range: string | undefined;
  private line = 0;
  private column = -1;
  private width = 0;
  private margin = Infinity;

  constructor(workbook: Workbook, mostRows = Infinity) {
    this.workbook = workbook;
    this.mostRows = mostRows;
  }

  open(name: string, attributes: Attributes): void {
    if (name === 'c') {
      this.column = attributes.r ? columnOf(attributes.r) : this.column + 1;
      this.attributes = attributes;
      this.value = this.formula = undefined;
    } else if (name === 'f') {
      this.range = attributes.t === 'array' ? attributes.ref : undefined;
    } else if (name === 'row') {
      const line = Number(attributes.r ?? this.line + 1);
      expectSound(line > this.line, 'its rows are out of order');
      [this.line, this.column, this.cells] = [line, -1, []];
    } else if (name === 'mergeCell') this.mergeDown(attributes.ref ?? '');
    if (name === 'row' || name === 'col') this.hidesCells ||= isTrue(attributes.hidden);
  }

  close(name: string, text: string): void {
    if (name === 'v' || name === 'is') this.value = text;
    else if (name === 'c') this.put(this.cellValue());
    else if (name === 'f') this.takeFormula(text);
    else if (name === 'row' && !this.cells.every(isBlank)) {
      this.margin = Math.min(this.margin, this.cells.findIndex(isGiven));
      this.rows.set(this.line, new Row(this.line, this.cells, this.line > 1 && !this.rows.has(this.line - 1)));
    }
  }

  isDone(): boolean {
    return this.rows.size >= this.mostRows;
  }

  /** All of one length. `margin` is the number of empty columns on the left, as a table need not start in column A. */
  table(): { rows: Row[]; margin: number } {
    const [rows, { margin }] = [[...this.rows.values()], this];
    for (const row of rows) {
      const cells = new Array<Cell>(this.width - margin);
      for (let i = 0; i < cells.length; i++) cells[i] = row.cells[margin + i] ?? null;
      row.cells = cells;
    }
    return { rows, margin };
  }

  private takeFormula(formula: string): void {
    this.formula = formula;
    const last = this.range?.split(':')[1] ?? '';
    for (let column = this.column; column <= Math.min(columnOf(last), MOST_COLUMNS); column++)
      this.arrays[column] = { formula, bottom: lineOf(last) };
  }

  private put(cell: Cell): void {
    if (cell === null) return;
    expectSound(this.column >= 0, 'a cell has no place');
    this.width = Math.max(this.width, this.column + 1);
    if (this.line * this.width > MAX_HELD_CELLS)
      throw new TableError(
        'limit',
        `a sheet spans ${this.line} rows and ${this.width} columns, above the limit of ${MAX_HELD_CELLS} cells.`,
        'Delete any stray cells, or save the table as CSV.',
      );
    this.cells[this.column] = cell;
  }

  private cellValue(): Cell {
    const { workbook } = this;
    const array = this.arrays[this.column];
    const formula = this.formula ?? (array?.bottom >= this.line ? array.formula : undefined);
    const { t: type, s: style = 0 } = this.attributes;
    if ((type === 'inlineStr' || type === 'str') && this.value !== undefined) return unescaped(this.value) || null;
    const value = this.value?.trim();
    if (formula !== undefined && (!value || (value === '0' && workbook.isUncalculated))) return `=${formula}`;
    if (!value) return null;
    if (type === 's') {
      expectSound(Number(value) in workbook.texts, 'a cell has a text that the workbook lacks');
      return workbook.texts[Number(value)];
    }
    if (type === 'b') return isTrue(value);
    const number = Number(value);
    // Errors and ISO dates are text, and a long identifier keeps its digits.
    if (Number.isNaN(number) || (value.length > 15 && /^-?\d{16,}$/.test(value))) return labelOf(value);
    const format = workbook.formats[Number(style)];
    if (format === 'percentage')
      this.percentLines[this.column] = (this.percentLines[this.column] ?? new Set()).add(this.line);
    else if (format && number >= 0 && number <= LAST_DAY) return momentText(number, format, workbook.countsFrom1904);
    return number;
  }

  /** Cells that are merged down a column each have the value. */
  private mergeDown(range: string): void {
    const [first, last = first] = range.split(':');
    const [column, bottom, top] = [columnOf(first), Math.min(lineOf(last), this.line), this.rows.get(lineOf(first))];
    if (!top || column !== columnOf(last)) return;
    for (let line = top.line + 1; line <= bottom; line++)
      if (this.rows.has(line)) (this.rows.get(line) as Row).cells[column] = top.cells[column];
  }
}
