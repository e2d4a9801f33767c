// From rows of any length, as text files and sheets have them, to a header and blocks of columns.

import { counted } from '../../util/wording.js';
import { isBlank, textOf } from '../cells.js';
import { checkColumns } from '../limits.js';
import type { Block, Cell, OpenOptions } from '../types.js';
import { Foot } from './foot.js';
import type { Note } from './format.js';
import { isHeader } from './header.js';
import type { Row } from './records.js';
import { Subtotals } from './subtotals.js';
import { seeksSubtotals } from './totals.js';

const MOST = 0.5;

/** The length that most of the rows have. */
function usualLength(rows: Row[]): number {
  const lengths = rows.map(({ cells }) => cells.length).sort((a, b) => a - b);
  return lengths[Math.floor(MOST * (lengths.length - 1))] ?? 0;
}

/** Of a text file. */
interface Dialect {
  delimiter: string;
  /** Whether the first cell of the first row of data is quoted. */
  quotesFirst: boolean;
}

/** R's write.table gives its row names no heading. */
function hasRowNames(headings: number, sample: Row[], { delimiter, quotesFirst }: Dialect): boolean {
  const longer = sample.filter(({ cells }) => cells.length === headings + 1 && !isBlank(cells[headings]));
  if (longer.length <= MOST * sample.length) return false;
  // Between commas, a cell too many may as well come from a decimal comma.
  const hasNoDecimalCommas =
    delimiter !== ',' ||
    longer[0].cells[0] === '1' ||
    longer.some(({ cells }) => cells.some((cell) => /^\d*\.\d+$/.test(textOf(cell))));
  return /\s/.test(delimiter) || (quotesFirst && hasNoDecimalCommas);
}

function namesOf(
  header: Row,
  sample: Row[],
  dialect: Dialect | undefined,
  { expect = [] }: OpenOptions,
  note: Note,
): string[] {
  const cells = header.cells.map((cell) => textOf(cell));
  // numpy's savetxt comments its header out.
  if (dialect && cells[0] === '#' && usualLength(sample) === cells.length - 1) cells.shift();
  else if (dialect && !expect.includes(cells[0])) cells[0] = cells[0].replace(/^# (?=\S+$)/, '');
  const names = dialect && hasRowNames(cells.length, sample, dialect) ? ['', ...cells] : cells;
  if (names !== cells) note('header', 'the header is one name short, so the first column is taken for row names.');
  // Spreadsheets pad rows with empty cells.
  const used = sample.reduce(
    (most, row) => Math.max(most, Math.min(names.length, row.cells.findLastIndex((cell) => !isBlank(cell)) + 1)),
    0,
  );
  return names.slice(0, Math.max(used, names.findLastIndex((name) => !isBlank(name)) + 1));
}

export class Grid {
  readonly names: string[];
  /** Empty cells past this many may have been pushed there by a stray delimiter, so they are not taken for padding. */
  private readonly padded: number;
  private readonly delimiter: string | undefined;
  private readonly foot: Foot;
  private readonly subtotals: Subtotals | undefined;
  private readonly note: Note;
  private unsent: Row[];

  /** `rows` are the first ones, from the header on. */
  constructor(rows: Row[], dialect: Dialect | undefined, options: OpenOptions, note: Note) {
    const [top, ...below] = rows;
    const unit = dialect ? 'line' : 'row';
    checkColumns(top.cells.length);
    const hasHeader = isHeader(top, below, options);
    this.names = hasHeader
      ? namesOf(top, below, dialect, options, note)
      : top.cells.map((_, column) => `${column + 1}`);
    if (options.header === undefined && !hasHeader)
      note('header', `there is no header, so the columns are called 1 to ${this.names.length}.`);
    if (options.header === undefined && top.line > 1) note('header', `the table starts on ${unit} ${top.line}.`);
    this.padded = Math.max(top.cells.length, usualLength(below));
    this.delimiter = dialect?.delimiter;
    this.foot = new Foot(below, this.names.length, options.keepTotals ?? false, unit);
    this.subtotals = seeksSubtotals(this.names, options) ? new Subtotals(below, unit, options.transpose) : undefined;
    this.note = note;
    this.unsent = hasHeader ? below : rows;
  }

  /** The first call also has the rows that the constructor got. Without `mayNameTotals`, the new rows' labels are not examined. */
  blockOf(more: Row[], isLast = true, mayNameTotals = true): Block {
    const examinesLabels = mayNameTotals || this.foot.isHolding;
    const body = this.foot.pass(this.unsent.length > 0 ? [...this.unsent, ...more] : more);
    const rows = this.subtotals?.pass(body, examinesLabels, isLast) ?? body;
    this.unsent = [];
    const [width, { length }] = [this.names.length, rows];
    const columns = this.names.map(() => new Array<Cell>(length));
    const lines = new Array<number>(length);
    const faults = new Map<number, string>();
    for (let row = 0; row < length; row++) {
      let { cells, fault } = rows[row];
      lines[row] = rows[row].line;
      if (cells.length !== width && !this.isPadded(cells)) {
        fault ??= `the row has ${counted(cells.length, 'cell')} and the header has ${width}`;
        cells = this.squeezed(cells);
      }
      if (fault) faults.set(row, fault);
      for (let column = 0; column < width; column++) columns[column][row] = cells[column];
    }
    return { length, columns, lines, faults };
  }

  end(): void {
    this.subtotals?.end(this.note);
    this.foot.end(this.note);
  }

  private isPadded(cells: Cell[]): boolean {
    return (
      cells.length > this.names.length && cells.length <= this.padded && cells.slice(this.names.length).every(isBlank)
    );
  }

  /** A ragged row loses nothing if it is kept: its last cell takes what is too much. */
  private squeezed(cells: Cell[]): Cell[] {
    const last = this.names.length - 1;
    return this.names.map((_, column) =>
      column < last ? (cells[column] ?? '') : cells.slice(last).join(this.delimiter),
    );
  }
}
