import Papa from 'papaparse';
import { numberedBlock } from '../blocks.js';
import { isBlank } from '../cells.js';
import { TableError } from '../errors.js';
import { MAX_ROW_LENGTH } from '../limits.js';
import type { Block, Cell } from '../types.js';
import { simpleColumns } from './simple-rows.js';

/** Columns that are lined up with spaces have more of them than the one that separates. */
const QUOTED_OR_PADDING = /("[^"]*"?)|^ +| +(?=[ \r\n])/gm;

const FOOT_LENGTH = 2 ** 13;

/** A row of a text file or a sheet, of any length. */
export interface Row {
  /** The line on which it starts, from 1. */
  line: number;
  cells: Cell[];
  /** Whether an empty line comes before it. */
  afterGap: boolean;
}

/** Splits text that arrives in pieces into rows, and drops the empty ones. */
export class RowSplitter {
  /** The first row whose quotes do not pair up. What follows it cannot be trusted. */
  badQuoteLine: number | undefined;
  private readonly delimiter: string;
  private readonly newline: '\n' | '\r';
  private line: number;
  private afterGap = false;
  private unfinished = '';
  private parsedLength = 0;

  constructor(delimiter: string, newline: '\n' | '\r', firstLine: number) {
    this.delimiter = delimiter;
    this.newline = newline;
    this.line = firstLine;
  }

  /**
   * Takes in a piece and, if its rows are simple, gives them as a block. The last of the text stays behind, as it may be the
   * table's foot.
   */
  simpleBlock(piece: string, width: number, needsRows: (text: string) => boolean): Block | undefined {
    this.unfinished += piece;
    if (this.newline !== '\n' || this.parsedLength > piece.length) return undefined;
    const end = this.unfinished.lastIndexOf('\n', this.unfinished.length - FOOT_LENGTH) + 1;
    const text = this.unfinished.slice(0, end);
    const columns = end > 1 && !needsRows(text) ? simpleColumns(text, this.delimiter, width) : undefined;
    if (!columns) return undefined;
    const block = numberedBlock(columns, columns[0].length, this.line - 1);
    this.unfinished = this.unfinished.slice(end);
    this.line += block.length;
    this.afterGap = false;
    this.parsedLength = 0;
    return block;
  }

  split(piece: string, last: boolean): Row[] {
    const { delimiter, newline } = this;
    this.unfinished += piece;
    // A long row is tried again only when it has doubled, which keeps the work in step with its length.
    if (!last && this.unfinished.length < Math.min(2 * this.parsedLength, MAX_ROW_LENGTH)) return [];
    const joined = last && !this.unfinished.endsWith(newline) ? this.unfinished + newline : this.unfinished;
    const text = delimiter === ' ' ? joined.replace(QUOTED_OR_PADDING, '$1') : joined;
    const { data, errors, meta }: Papa.ParseResult<string[]> = new Papa.Parser({ delimiter, newline }).parse(
      text,
      0,
      !last,
    );
    const firstBadRow = errors[0]?.row;
    const [hasQuotes, hasReturns] = [text.includes('"'), text.includes('\r')];
    const rows: Row[] = [];
    for (let i = 0; i < data.length; i++) {
      const cells = data[i];
      if (i === firstBadRow) this.badQuoteLine ??= this.line;
      if (hasReturns && cells[cells.length - 1].endsWith('\r')) cells.push((cells.pop() as string).slice(0, -1));
      const isEmpty = cells.every(isBlank);
      if (!isEmpty) rows.push({ line: this.line, cells, afterGap: this.afterGap });
      this.afterGap = isEmpty;
      this.line++;
      if (!hasQuotes) continue;
      for (const cell of cells) if (cell.includes(newline)) this.line += cell.split(newline).length - 1;
    }
    this.unfinished = text.slice(meta.cursor);
    this.parsedLength = this.unfinished.length;
    if (this.unfinished.length > MAX_ROW_LENGTH) throw rowTooLong(this.line);
    return rows;
  }
}

export function rowTooLong(line: number): TableError {
  return new TableError(
    `line ${line}: the row runs past the limit of ${MAX_ROW_LENGTH} characters. Is a quote left open?`,
  );
}
