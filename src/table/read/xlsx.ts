import { listed, quoted } from '../../util/wording.js';
import { columnKey } from '../columns.js';
import { TableError } from '../errors.js';
import { HEADER_LINES } from '../limits.js';
import { bestOf } from '../ranking.js';
import type { Cell, Cells, CellType, OpenOptions } from '../types.js';
import type { FileContent, Note } from './format.js';
import { Grid } from './grid.js';
import { findHeader } from './header.js';
import type { Input } from './input.js';
import { type Archive, openArchive } from './xlsx-archive.js';
import { Sheet } from './xlsx-sheet.js';
import { readWorkbook, type Workbook } from './xlsx-workbook.js';

function typeOf(cells: Cells): CellType {
  const values = (cells as Cell[]).filter((cell) => cell !== null);
  if (values.length === 0) return 'text';
  if (values.every(Number.isSafeInteger)) return 'int64';
  if (values.every((cell) => typeof cell === 'number')) return 'float64';
  return values.every((cell) => typeof cell === 'boolean') ? 'boolean' : 'text';
}

/** The sheet that was asked for, or else the one whose first rows have the expected names or the numbers. */
async function findTable(archive: Archive, workbook: Workbook, options: OpenOptions) {
  const [{ sheets }, wanted] = [workbook, options.sheet];
  const named = sheets.find(({ name }) => columnKey(name) === columnKey(wanted ?? ''));
  const asked = wanted === undefined ? sheets : [named ?? sheets[Number(wanted) - 1]];
  const names = sheets.map(({ name }) => name);
  if (!asked[0])
    throw new TableError('sheet', `there is no sheet ${quoted(wanted ?? '')}. The sheets are ${listed(names, 20)}.`);
  const tables: { name: string; path: string; headerLine: number; rank: number[] }[] = [];
  const headRows = HEADER_LINES + (Number(options.header) || 0);
  for (const { name, path, isHidden } of asked) {
    if (path === undefined) continue;
    const head = new Sheet(workbook, headRows);
    await archive.visit(path, head);
    const header = findHeader(head.table().rows.slice(0, headRows), options);
    if (!header) continue;
    const rank = [header.rank[0], Math.sign(header.rank[1]), -isHidden];
    tables.push({ name, path, headerLine: header.row.line, rank });
  }
  const best = bestOf(tables);
  if (!best && options.header !== undefined) throw new TableError('header', 'the sheet has no such header.');
  if (!best) throw new TableError('empty', 'the sheet is empty.');
  const equals = tables.filter(({ rank }) => `${rank}` === `${best.rank}`).map(({ name }) => name);
  if (equals.length === 1) return best;
  throw new TableError('sheet', `the table could be on the sheets ${listed(equals, 20)}.`, 'Choose one with --sheet.');
}

export async function read(input: Input, options: OpenOptions, note: Note): Promise<FileContent> {
  const archive = await openArchive(await input.seekable(), options.signal);
  const workbook = await readWorkbook(archive);
  const { name, path, headerLine } = await findTable(archive, workbook, options);
  const sheet = new Sheet(workbook);
  await archive.visit(path, sheet);
  if (options.sheet === undefined && workbook.sheets.length > 1) note('sheet', `read the sheet ${quoted(name)}.`);
  if (sheet.hidesCells) note('hidden-cells', 'the sheet has hidden rows or columns, which are read like the others.');
  const { rows, margin } = sheet.table();
  const fromHeader = rows.filter(({ line }) => line >= headerLine);
  const grid = new Grid(fromHeader, undefined, options, note);
  const block = grid.blockOf([]);
  grid.end();
  const percentLines = sheet.percentLines.slice(margin);
  const fields = grid.names.map((name, i) => ({ name, type: typeOf(block.columns[i]), percentLines: percentLines[i] }));
  return { fields, blocks: [block], rows: block.length };
}
