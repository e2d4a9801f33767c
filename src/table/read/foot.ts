import { isBlank, isMissing } from '../cells.js';
import { looksNumeric } from '../numbers.js';
import type { Note } from './format.js';
import type { Row } from './records.js';
import { isInSummary } from './summary.js';
import { holdsMeans, isMeanLabel, isTotalLabel, KEEP_TOTALS, labelIn, namedRows, rowText } from './totals.js';

/** No foot is longer, so no more rows are held back. */
const FOOT_ROWS = 100;
const COMPARED_ROWS = 1000;
const SHOWN_CELLS = 50;

const FOOTNOTE =
  /^([#*†‡©¹²³]|\[\w{1,8}\]|\(\w\)\s|\(\d+ rows?\)|((foot)?notes?|sources?|quellen?|fuente)\s*([:.]|$)|\p{L}[\p{L} ]{0,30}:\s)/iu;

/** Which of the first cells are empty, numbers or text. */
function shapeOf({ cells }: Row): string {
  return cells
    .slice(0, SHOWN_CELLS)
    .map((cell) => (isBlank(cell) ? '-' : looksNumeric(cell) ? 'n' : 't'))
    .join('');
}

/** Holds back the rows that may be totals or footnotes, until it is known whether data follow them. */
export class Foot {
  private readonly firstRows: Row[];
  /** Those of the rows at the top, which are surely data. */
  private readonly shapes: Set<string>;
  private readonly width: number;
  private readonly keepTotals: boolean;
  private readonly unit: string;
  private held: Row[] = [];
  private last: Row | undefined;

  constructor(firstRows: Row[], width: number, keepTotals: boolean, unit: string) {
    this.firstRows = firstRows;
    const top = firstRows.slice(0, FOOT_ROWS);
    const doubtful = top.findIndex((row, i) => i > 0 && (row.afterGap || FOOTNOTE.test(rowText(row))));
    this.shapes = new Set(top.slice(0, doubtful < 0 ? undefined : doubtful).map(shapeOf));
    this.unit = unit;
    this.width = width;
    this.keepTotals = keepTotals;
  }

  /** The rows that are now known to be in the table. */
  pass(rows: Row[]): Row[] {
    const all = this.held.length > 0 ? [...this.held, ...rows] : rows;
    let start = all.length;
    for (let i = all.length - 1; i >= Math.max(all.length - FOOT_ROWS, this.last ? 0 : 1); i--) {
      const isTotal = this.isTotal(all[i], all.slice(-FOOT_ROWS));
      if (!isTotal && this.isFull(all[i])) break;
      // Just below the data, a row with only a name may be a sample whose values are missing.
      if (isTotal || all[i].afterGap || FOOTNOTE.test(rowText(all[i]))) start = i;
    }
    this.held = all.slice(start);
    this.last = all[start - 1] ?? this.last;
    return start === all.length ? all : all.slice(0, start);
  }

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Says what was left out. */
  end(note: Note): void {
    const { held } = this;
    if (held.length === 0) return;
    const text = `left out the totals or notes at the foot: ${namedRows(held, held.length, this.unit)}.`;
    if (held.some((row) => isTotalLabel(labelIn(row)))) note('totals-left-out', text, KEEP_TOTALS);
    else note('notes-left-out', text);
  }

  /** Total may be a level, which other rows then have too. Average is one so often that its numbers have to prove it. */
  private isTotal(row: Row, neighbours: Row[]): boolean {
    const label = labelIn(row);
    if (this.keepTotals) return false;
    if (isInSummary(row, neighbours, (means) => this.holdsMeans(means))) return true;
    if (!isTotalLabel(label)) return false;
    if (isMeanLabel(label)) return this.holdsMeans(row);
    const others = [...this.firstRows.slice(0, COMPARED_ROWS), ...neighbours];
    return others.every((other) => other === row || labelIn(other) !== label);
  }

  /** It is known only for a row of the first block. */
  private holdsMeans(row: Row): boolean {
    const above = this.firstRows.slice(0, Math.max(0, this.firstRows.lastIndexOf(row)));
    return holdsMeans(
      row,
      above.filter((other) => !isTotalLabel(labelIn(other))),
    );
  }

  /** Whether it has the shape of data, if only in part. */
  private isFull(row: Row): boolean {
    const filled = row.cells.filter((cell) => !isBlank(cell));
    const numbers = filled.filter((cell) => looksNumeric(cell) || isMissing(cell)).length;
    if (filled.length >= Math.min(2, this.width) && this.shapes.has(shapeOf(row))) return true;
    if (FOOTNOTE.test(rowText(row)))
      return row.cells.length === this.width && numbers > (filled.length === this.width ? 0 : 1);
    return (
      filled.length === this.width || (numbers > 0 && (row.cells.length === this.width || 2 * numbers >= filled.length))
    );
  }
}
