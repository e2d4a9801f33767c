import Papa from 'papaparse';
import { isBlank } from '../cells.js';
import { TableError } from '../errors.js';
import { MAX_ROW_LENGTH } from '../limits.js';
import type { Cell } from '../types.js';

/** Columns that are lined up with spaces have more of them than the one that separates. */
const QUOTED_OR_PADDING = /("[^"]*"?)|^ +| +(?=[ \r\n])/gm;

/** A stray quote makes the parser run on to the end of its text. So after one it gets a little, and then twice as much each time. */
const SMALLEST_WINDOW = 64;
const OPEN_QUOTE = 'a quoted cell is not closed. Close it, or delete its opening quote.';
const STRAY_QUOTE = 'a quoted cell has text after its closing quote, or is not closed';

/**
 * A row of a text file or a sheet, of any length. It is not an object literal: the first rows are kept, so V8 would often take
 * all rows for long-lived, and collect them late.
 */
export class Row {
  /** The line on which it starts, from 1. */
  line: number;
  cells: Cell[];
  /** Whether an empty line comes before it. */
  afterGap: boolean;
  fault: string | undefined;

  constructor(line: number, cells: Cell[], afterGap: boolean, fault?: string) {
    this.line = line;
    this.cells = cells;
    this.afterGap = afterGap;
    this.fault = fault;
  }
}

/**
 * The rows of whole lines. They are taken one by one and moved out, as what the parser has held survives until a full
 * garbage collection, and copying it there takes as long as the parsing.
 */
function parseToFirstError(text: string, config: Papa.ParseConfig) {
  const parsed: string[][] = [];
  let error: Papa.ParseError | undefined;
  Papa.parse<string[]>(text, {
    ...config,
    step({ data, errors }, parser) {
      parsed.push(data);
      error = errors[0];
      if (error) parser.abort();
    },
  });
  // The last row has the error, or is the empty one after the last line.
  return { data: parsed.splice(0).slice(0, -1), error };
}

/** Splits text that arrives in pieces into rows, and drops the empty ones. */
export class RowSplitter {
  /** The text of a row that has not ended. */
  unfinished = '';
  private readonly delimiter: string;
  private readonly newline: '\n' | '\r';
  private line: number;
  private afterGap = false;
  private triedLength = 0;

  constructor(delimiter: string, newline: '\n' | '\r', firstLine: number) {
    this.delimiter = delimiter;
    this.newline = newline;
    this.line = firstLine;
  }

  split(piece: string, last: boolean): Row[] {
    const { newline } = this;
    this.unfinished += piece;
    // A long row is tried again only when it has doubled, which keeps the work in step with its length.
    if (!last && this.unfinished.length < Math.min(2 * this.triedLength, MAX_ROW_LENGTH)) return [];
    const text = last && !this.unfinished.endsWith(newline) ? this.unfinished + newline : this.unfinished;
    const lineEnd = (from: number): number => text.indexOf(newline, from) + 1;
    const end = text.lastIndexOf(newline) + 1;
    const rows: Row[] = [];
    let start = 0;
    for (let window = end; start < end; window *= 2) {
      const [stop, firstLine] = [lineEnd(Math.min(start + window, end - 1)), this.line];
      const error = this.parse(text.slice(start, stop), rows);
      if (!error) start = stop;
      for (let line = firstLine; error && line < this.line; line++) start = lineEnd(start);
      if (error?.code === 'InvalidQuotes') {
        this.parse(text.slice(start, lineEnd(start)), rows, STRAY_QUOTE);
        [start, window] = [lineEnd(start), SMALLEST_WINDOW];
      } else if (error && stop === end) break;
    }
    this.unfinished = text.slice(start);
    this.triedLength = this.unfinished.length;
    if (this.triedLength > MAX_ROW_LENGTH) throw rowTooLong(this.line);
    if (last && start < end) throw new TableError('malformed', `line ${this.line}: ${OPEN_QUOTE}`);
    return rows;
  }

  /** Adds the rows of whole lines, up to the first error. A line with a `fault` is split without regard to its quotes. */
  private parse(lines: string, rows: Row[], fault?: string): Papa.ParseError | undefined {
    const { delimiter, newline } = this;
    const text = delimiter === ' ' ? lines.replace(QUOTED_OR_PADDING, '$1') : lines;
    // The library's fast mode ignores quotes, and is in fact the slower one.
    const { data, error } = parseToFirstError(text, { delimiter, newline, fastMode: fault !== undefined });
    const [hasQuotes, hasReturns, firstLine] = [text.includes('"'), text.includes('\r'), this.line];
    // Lines may end in either way, so a row's last return is dropped, unless it is within quotes.
    const endsInQuotes = text.includes('\r"') ? text.split(newline).map((line) => line.trimEnd().endsWith('"')) : [];
    for (const cells of data) {
      const line = this.line++;
      if (hasQuotes) for (const cell of cells) if (cell.includes(newline)) this.line += cell.split(newline).length - 1;
      if (hasReturns && !endsInQuotes[this.line - 1 - firstLine])
        while (cells[cells.length - 1].endsWith('\r')) cells.push((cells.pop() as string).slice(0, -1));
      const isEmpty = cells.every(isBlank);
      if (!isEmpty) rows.push(new Row(line, cells, this.afterGap, fault));
      this.afterGap = isEmpty;
    }
    return error;
  }
}

export function rowTooLong(line: number): TableError {
  const problem = `the row runs past the limit of ${MAX_ROW_LENGTH} characters. Is a quote left open?`;
  return new TableError('limit', `line ${line}: ${problem}`);
}
