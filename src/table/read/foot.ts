import { isBlank, textOf } from '../cells.js';
import { looksNumeric } from '../numbers.js';
import type { Cell } from '../types.js';
import { quoted } from '../wording.js';
import type { Note } from './reading.js';
import type { Row } from './records.js';

/** No foot is longer, so no more rows are held back. */
const FOOT_ROWS = 100;
const COMPARED_ROWS = 1000;
const NAMED_ROWS = 3;

const TOTAL =
  /^((grand|column|overall) )?(totals?|sums?|mean|average|totale|totaal|totaux|summe|gesamt|insgesamt|итого|всего|合計|合计|总计)\s*:?$/i;
const FOOTNOTE =
  /^([#*†‡©¹²³]|\[\w{1,8}\]|\(\w\)\s|\(\d+ rows?\)|((foot)?notes?|sources?|quellen?|fuente)\s*([:.]|$)|\p{L}[\p{L} ]{0,30}:\s)/iu;

export function isTotalLabel(cell: Cell): boolean {
  return typeof cell === 'string' && TOTAL.test(cell.trim());
}

function labelIn({ cells }: Row): Cell {
  return cells.find((cell) => !isBlank(cell) && !looksNumeric(cell)) ?? null;
}

/** Holds back the rows that may be totals or footnotes, until it is known whether data follow them. */
export class Foot {
  private readonly firstRows: Row[];
  /** 0 in a table of text alone, and else 1. */
  private readonly usualNumbers: number;
  private readonly width: number;
  private readonly keepTotals: boolean;
  private readonly unit: string;
  private held: Row[] = [];
  private hasData = false;

  constructor(firstRows: Row[], width: number, keepTotals: boolean, unit: string) {
    this.firstRows = firstRows.slice(0, COMPARED_ROWS);
    this.usualNumbers = Math.min(1, firstRows[0]?.cells.filter(looksNumeric).length ?? 0);
    this.unit = unit;
    this.width = width;
    this.keepTotals = keepTotals;
  }

  /** The rows that are now known to be in the table. */
  pass(rows: Row[]): Row[] {
    const all = this.held.length > 0 ? [...this.held, ...rows] : rows;
    let start = all.length;
    for (let i = all.length - 1; i >= Math.max(all.length - FOOT_ROWS, this.hasData ? 0 : 1); i--) {
      const isTotal = this.isTotal(all[i]);
      if (!isTotal && this.isFull(all[i])) break;
      // Just below the data, a row with only a name may be a sample whose values are missing.
      if (isTotal || all[i].afterGap || FOOTNOTE.test(this.textOf(all[i]))) start = i;
    }
    this.held = all.slice(start);
    this.hasData ||= start > 0;
    return start === all.length ? all : all.slice(0, start);
  }

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Says what was left out. */
  end(note: Note): void {
    if (this.held.length === 0) return;
    const named = this.held.slice(0, NAMED_ROWS).map((row) => `${this.unit} ${row.line} (${quoted(this.textOf(row))})`);
    const more = this.held.length > NAMED_ROWS ? ` and ${this.held.length - NAMED_ROWS} more` : '';
    note(`left out the totals or notes at the foot: ${named.join(', ')}${more}.`);
  }

  /** Average may be a level, which other rows then have too. */
  private isTotal(row: Row): boolean {
    const label = labelIn(row);
    return (
      !this.keepTotals &&
      isTotalLabel(label) &&
      this.firstRows.every((other) => other === row || labelIn(other) !== label)
    );
  }

  /** Whether it has the shape of data, if only in part. */
  private isFull(row: Row): boolean {
    const filled = row.cells.filter((cell) => !isBlank(cell));
    const numbers = filled.filter(looksNumeric).length;
    if (FOOTNOTE.test(this.textOf(row)))
      return (
        row.cells.length === this.width &&
        (numbers > 1 || (filled.length === this.width && numbers >= this.usualNumbers))
      );
    return (
      filled.length === this.width || (numbers > 0 && (row.cells.length === this.width || 2 * numbers >= filled.length))
    );
  }

  private textOf({ cells }: Row): string {
    return cells
      .slice(0, 50)
      .map((cell) => textOf(cell))
      .join(' ')
      .trim();
  }
}
