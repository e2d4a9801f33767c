import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { isBlank } from '../cells.js';
import { columnKey } from '../columns.js';
import { TableError } from '../errors.js';
import { checkHeldBytes, HEADER_LINES } from '../limits.js';
import { bestOf } from '../ranking.js';
import type { Cell, Cells, CellType, OpenOptions } from '../types.js';
import { listed, quoted } from '../wording.js';
import { bytesAt } from './byte-reader.js';
import { Grid } from './grid.js';
import { findHeader } from './header.js';
import type { Input } from './input.js';
import type { Note, Reading } from './reading.js';
import type { Row } from './records.js';
import { readMarks } from './xlsx-marks.js';

const REMEDY = 'Save the table as CSV.';

/** A sheet's day 0. It has no dates before 1900, so those are times. */
const EPOCH = Date.UTC(1899, 11, 30);
const HOUR_MS = 3_600_000;

/** The archive's index tells how large it is unpacked. */
function checkArchive(bytes: Uint8Array): void {
  let [size, isWorkbook] = [0, false];
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    size += originalSize;
    isWorkbook ||= name === 'xl/workbook.xml';
    return false;
  };
  unzipSync(bytes, { filter });
  if (!isWorkbook)
    throw new TableError('this is a zip archive and no .xlsx workbook. Unpack it, or save the table as .xlsx or CSV.');
  checkHeldBytes(size, 'unpacked, the workbook', REMEDY);
}

/** A long identifier keeps its digits. */
function parseNumber(text: string): number | string {
  return /^-?\d{16,}$/.test(text) ? text : Number(text);
}

function cellOf(value: unknown): Cell {
  if (!(value instanceof Date)) return (value ?? null) as Cell;
  // A sheet holds a time as a fraction of a day, which is a hair off the second.
  const rounded = new Date(Math.round(value.getTime() / 10) * 10);
  const text = rounded.toISOString().replace(/(\.000)?Z$/, '');
  const hours = Math.floor((rounded.getTime() - EPOCH) / HOUR_MS);
  if (hours < 0 || rounded.getUTCFullYear() >= 1900) return text.replace(/T00:00:00$/, '');
  return text.replace(/^.*T\d\d/, `${hours}`.padStart(2, '0'));
}

/** `margin` is the number of empty columns on the left. */
function rowsOf(data: unknown[][]): { rows: Row[]; margin: number } {
  const isEmpty = data.map((cells) => (cells as Cell[]).every(isBlank));
  // A table need not start in column A.
  const margin = data.reduce(
    (least, cells, i) =>
      isEmpty[i]
        ? least
        : Math.min(
            least,
            cells.findIndex((cell) => cell !== null && cell !== undefined),
          ),
    Infinity,
  );
  const width = data.reduce((most, cells) => Math.max(most, cells.length), 0) - margin;
  const cellsOf = (cells: unknown[]): Cell[] => Array.from({ length: width }, (_, i) => cellOf(cells[margin + i]));
  const rows = data.flatMap((cells, i) =>
    isEmpty[i] ? [] : { line: i + 1, cells: cellsOf(cells), afterGap: isEmpty[i - 1] ?? false },
  );
  return { rows, margin };
}

function typeOf(cells: Cells): CellType {
  const values = (cells as Cell[]).filter((cell) => cell !== null);
  if (values.length === 0) return 'text';
  if (values.every(Number.isSafeInteger)) return 'int64';
  if (values.every((cell) => typeof cell === 'number')) return 'float64';
  return values.every((cell) => typeof cell === 'boolean') ? 'boolean' : 'text';
}

/** Reads the sheet that was asked for, or else the one that has the expected names or the numbers. */
export async function readXlsx(input: Input, options: OpenOptions, note: Note): Promise<Reading> {
  const file = await input.seekable();
  checkHeldBytes(file.size, 'the workbook', REMEDY);
  const bytes = await bytesAt(file, 0, file.size);
  checkArchive(bytes);
  const marks = readMarks(bytes);
  // A sheet that is a chart has no data.
  const sheets = (await readWorkbook(bytes.buffer, { trim: false, parseNumber })).map(({ sheet, data = [] }) => ({
    sheet,
    data,
  }));
  const names = sheets.map(({ sheet }) => sheet);
  const { sheet: wanted } = options;
  const asked =
    wanted === undefined
      ? sheets
      : [sheets.find(({ sheet }) => columnKey(sheet) === columnKey(wanted)) ?? sheets[Number(wanted) - 1]];
  if (!asked[0])
    throw new TableError(`there is no sheet ${quoted(wanted ?? '')}. The sheets are ${listed(names, 20)}.`);
  const tables = asked.flatMap(({ sheet, data }) => {
    marks.get(sheet)?.restore(data);
    const { rows, margin } = rowsOf(data);
    const candidate = findHeader(rows.slice(0, HEADER_LINES + (Number(options.header) || 0)), options);
    if (!candidate) return [];
    const [names, fit] = candidate.rank;
    return { sheet, rows, margin, candidate, rank: [names, Math.sign(fit), marks.get(sheet)?.isHidden ? 0 : 1] };
  });
  const best = bestOf(tables);
  if (!best)
    throw new TableError(options.header === undefined ? 'the sheet is empty.' : 'the sheet has no such header.');
  const equals = tables.filter(({ rank }) => `${rank}` === `${best.rank}`).map(({ sheet }) => sheet);
  if (equals.length > 1)
    throw new TableError(`the table could be on the sheets ${listed(equals, 20)}.`, 'Choose one with --sheet.');
  if (wanted === undefined && sheets.length > 1) note(`read the sheet ${quoted(best.sheet)}.`);
  if (marks.get(best.sheet)?.hidesCells) note('the sheet has hidden rows or columns, which are read like the others.');
  const grid = new Grid(best.rows.slice(best.rows.indexOf(best.candidate.row)), undefined, options, note);
  const block = grid.blockOf([]);
  grid.end();
  return {
    fields: grid.names.map((name, column) => ({
      name,
      type: typeOf(block.columns[column]),
      percentLines: marks.get(best.sheet)?.percentLines[best.margin + column],
    })),
    blocks: [block],
    rows: block.length,
  };
}
