import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { isBlank } from '../cells.js';
import { columnKey } from '../columns.js';
import { TableError } from '../errors.js';
import { checkHeldBytes, HEADER_LINES, MAX_HELD_CELLS } from '../limits.js';
import { bestOf } from '../ranking.js';
import type { Cell, Cells, CellType, OpenOptions } from '../types.js';
import { listed, quoted } from '../wording.js';
import { bytesAt } from './byte-reader.js';
import { Grid } from './grid.js';
import { findHeader } from './header.js';
import type { Input } from './input.js';
import type { Note, Reading } from './reading.js';
import type { Row } from './records.js';

const REMEDY = 'Save the table as CSV.';
const FILLED_CELL = /<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>/g;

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

/** The library fills in the rectangle up to the last cell that has a value, however far out that lies. */
function checkSheets(bytes: Uint8Array): void {
  for (const xml of Object.values(unzipSync(bytes, { filter: ({ name }) => name.startsWith('xl/worksheets/') }))) {
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of new TextDecoder().decode(xml).matchAll(FILLED_CELL)) {
      rows = Math.max(rows, Number(row));
      columns = Math.max(
        columns,
        [...letters].reduce((column, letter) => 26 * column + Number.parseInt(letter, 36) - 9, 0),
      );
    }
    if (rows * columns > MAX_HELD_CELLS)
      throw new TableError(
        `a sheet spans ${rows} rows and ${columns} columns, above the limit of ${MAX_HELD_CELLS} cells.`,
        'Delete any stray cells, or save the table as CSV.',
      );
  }
}

/** A long identifier keeps its digits. */
function parseNumber(text: string): number | string {
  return /^-?\d{16,}$/.test(text) ? text : Number(text);
}

function cellOf(value: unknown): Cell {
  if (!(value instanceof Date)) return value as Cell;
  // A sheet holds a time as a fraction of a day, which is a hair off the second.
  const rounded = new Date(Math.round(value.getTime() / 10) * 10);
  return rounded.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, '');
}

function rowsOf(data: unknown[][]): Row[] {
  const isEmpty = data.map((cells) => (cells as Cell[]).every(isBlank));
  // A table need not start in column A.
  const margin = data.reduce(
    (least, cells, i) =>
      isEmpty[i]
        ? least
        : Math.min(
            least,
            cells.findIndex((cell) => cell !== null),
          ),
    Infinity,
  );
  return data.flatMap((cells, i) =>
    isEmpty[i] ? [] : { line: i + 1, cells: cells.slice(margin).map(cellOf), afterGap: isEmpty[i - 1] ?? false },
  );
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
  checkSheets(bytes);
  const sheets = await readWorkbook(bytes.buffer, { trim: false, parseNumber });
  const names = sheets.map(({ sheet }) => sheet);
  const { sheet: wanted } = options;
  const asked =
    wanted === undefined
      ? sheets
      : [sheets.find(({ sheet }) => columnKey(sheet) === columnKey(wanted)) ?? sheets[Number(wanted) - 1]];
  if (!asked[0])
    throw new TableError(`there is no sheet ${quoted(wanted ?? '')}. The sheets are ${listed(names, 20)}.`);
  const tables = asked.flatMap(({ sheet, data }) => {
    const rows = rowsOf(data);
    const candidate = findHeader(rows.slice(0, HEADER_LINES + (Number(options.header) || 0)), options);
    return candidate ? { sheet, rows, candidate, rank: [candidate.rank[0], Math.sign(candidate.rank[1])] } : [];
  });
  const best = bestOf(tables);
  if (!best)
    throw new TableError(options.header === undefined ? 'the sheet is empty.' : 'the sheet has no such header.');
  const equals = tables.filter(({ rank }) => `${rank}` === `${best.rank}`).map(({ sheet }) => sheet);
  if (equals.length > 1)
    throw new TableError(`the table could be on the sheets ${listed(equals, 20)}.`, 'Choose one with --sheet.');
  if (wanted === undefined && sheets.length > 1) note(`read the sheet ${quoted(best.sheet)}.`);
  const grid = new Grid(best.rows.slice(best.rows.indexOf(best.candidate.row)), undefined, options, note);
  const block = grid.blockOf([]);
  grid.end();
  return {
    fields: grid.names.map((name, column) => ({ name, type: typeOf(block.columns[column]) })),
    blocks: [block],
    rows: block.length,
  };
}
