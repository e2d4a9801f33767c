import { isBlank } from '../cells.js';
import { TableError } from '../errors.js';
import { checkColumns, HEADER_LINES, MAX_COLUMNS, MAX_ROW_LENGTH } from '../limits.js';
import { bestOf } from '../ranking.js';
import type { Block, OpenOptions } from '../types.js';
import { decodeText, NOT_TEXT } from './decode.js';
import type { FileContent, Note } from './format.js';
import { Grid } from './grid.js';
import { type Candidate, findHeader } from './header.js';
import type { Input } from './input.js';
import { type Row, RowSplitter, rowTooLong } from './records.js';
import { TOTAL_WORD } from './totals.js';

/** In order of preference. */
const DELIMITERS = [',', ';', '\t', '|', ' '];

/** The layout and the decimal mark are judged by at least so much text, and so many lines. */
const HEAD_LENGTH = 2 ** 18;
const HEAD_LINES = 5;

/** Lines below the last that may be the header, to show where the numbers are. */
const BODY_LINES = 20;

/** A block has at least so many characters for each column, so that a wide table's has more than a row or two. */
const COLUMN_LENGTH = 64;

async function readHead(pieces: AsyncGenerator<string>): Promise<string> {
  let [head, lines, lineLength] = ['', 0, 0];
  while (head.length < HEAD_LENGTH || (lines < HEAD_LINES && head.length <= MAX_ROW_LENGTH + HEAD_LENGTH)) {
    const { done, value } = await pieces.next();
    if (done) break;
    if (value.includes('\0')) throw new TableError('unsupported', NOT_TEXT);
    const ends = value.split(/[\r\n]+/);
    lines += ends.length - 1;
    lineLength = (ends.length > 1 ? 0 : lineLength) + ends[ends.length - 1].length;
    if (lineLength > MAX_ROW_LENGTH) throw rowTooLong(lines + 1);
    head += value;
  }
  if (isBlank(head)) throw new TableError('empty', 'the file is empty.');
  return head;
}

/** A cell may hold line breaks of another kind. */
function newlineOf(head: string): '\n' | '\r' {
  const count = (pattern: RegExp): number => head.match(pattern)?.length ?? 0;
  return count(/\r[^\r\n]/g) > count(/\r\n/g) && !/^[^\r]*\n/.test(head) ? '\r' : '\n';
}

/** Each row is split alone, so that a stray quote in a title does not swallow the header. */
function rowsOf(lines: string[], delimiter: string): Row[] {
  const hasOddQuotes = lines.map((line) => line.split('"').length % 2 === 0);
  const rows: Row[] = [];
  for (let first = 0, end = 0; first < lines.length; first++) {
    const last = hasOddQuotes[first] ? Math.max(first, hasOddQuotes.indexOf(true, first + 1)) : first;
    const text = lines.slice(first, last + 1).join('\n');
    const { length: mostCells } = text.split(delimiter, MAX_COLUMNS + 1);
    if (rows.length === 0) checkColumns(mostCells);
    if (mostCells > MAX_COLUMNS) continue;
    const [row] = new RowSplitter(delimiter, '\n', first + 1).split(`${text}\n`, false);
    if (!row || row.line !== first + 1 || row.fault) continue;
    rows.push({ ...row, afterGap: first > end });
    first += row.cells.join().split('\n').length - 1;
    end = first + 1;
  }
  return rows;
}

function findLayout(lines: string[], options: OpenOptions): Candidate & { delimiter: string } {
  const layouts = DELIMITERS.flatMap((delimiter) => {
    const candidate = findHeader(rowsOf(lines, delimiter), options);
    return candidate ? { ...candidate, delimiter } : [];
  });
  const best = bestOf(layouts);
  if (best) return best;
  if (typeof options.header === 'number')
    throw new TableError('header', `there is no header on line ${options.header}.`);
  throw new TableError('header', `no header was found in the first ${HEADER_LINES} lines.`);
}

/** Reads text whose cells are separated by commas, semicolons, tabs, bars or spaces. */
export async function readDelimited(input: Input, options: OpenOptions, note: Note): Promise<FileContent> {
  const pieces = decodeText(input.bytes, options.encoding, note);
  const head = await readHead(pieces);
  const newline = newlineOf(head);
  const lines = head.split(newline, Math.max(HEADER_LINES, Number(options.header) || 0) + BODY_LINES);
  const { delimiter, row } = findLayout(lines, options);
  const { line } = row;
  const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
  const splitter = new RowSplitter(delimiter, newline, line);

  // One piece ahead, to know which is the last.
  let next = await pieces.next();
  const split = (piece: string): Row[] => splitter.split(piece, next.done === true);
  const first = split(head.slice(start));
  if (first.length === 0) throw rowTooLong(line);
  const quotesFirst = lines[(first[1]?.line ?? line) - 1]?.startsWith('"');
  const grid = new Grid(first, { delimiter, quotesFirst }, options, note);
  async function* blocks(): AsyncGenerator<Block> {
    yield grid.blockOf([], next.done === true);
    while (!next.done) {
      let piece = '';
      for (; !next.done && piece.length < COLUMN_LENGTH * grid.names.length; next = await pieces.next())
        piece += next.value;
      const mayNameTotals = TOTAL_WORD.test(splitter.unfinished + piece);
      yield grid.blockOf(split(piece), next.done === true, mayNameTotals);
    }
    grid.end();
  }
  return { fields: grid.names.map((name) => ({ name, type: 'text' })), blocks: blocks(), delimiter };
}
