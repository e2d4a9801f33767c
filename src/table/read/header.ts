// Finds the header among a table's first rows, below any titles and comments.

import { isBlank, isMissing, textOf } from '../cells.js';
import { columnKey } from '../columns.js';
import { TableError } from '../errors.js';
import { looksNumeric } from '../numbers.js';
import { bestOf } from '../ranking.js';
import type { Cell, OpenOptions } from '../types.js';
import type { Row } from './records.js';

/** Of a very wide row, so many cells show what it is. */
const JUDGED_CELLS = 2000;

const LONGEST_NAME = 2000;
const FIRST_YEAR = 1000;
const SAMPLE_HEADING =
  /^(?!$)(samples?|site|station|plot|core|specimen|subject|size|depth|date)?[ ._-]?(id|name|no\.?|code|label)?$/;

export interface Candidate {
  /** The header or, if there is none, the first row. */
  row: Row;
  /** To compare with other candidates, most weighty first. */
  rank: number[];
}

const keyOf = (cell: Cell): string => columnKey(textOf(cell).slice(0, LONGEST_NAME));
const isColumnNumber = (key: string, { cells }: Row): boolean => /^\d+$/.test(key) && Number(key) <= cells.length;
const numbersIn = ({ cells }: Row): Cell[] =>
  cells.slice(0, JUDGED_CELLS).filter((cell) => looksNumeric(cell) && !/,$/.test(textOf(cell)));
const filledIn = ({ cells }: Row): number => cells.filter((cell) => !isBlank(cell)).length;

/** The rows of the width that holds the most numbers, if that is two cells or more. */
function bodyOf(rows: Row[]): { body: Row[]; digits: number } {
  const byWidth = new Map<number, { body: Row[]; digits: number; rank: number[] }>();
  for (const row of rows) {
    const numbers = numbersIn(row);
    if (numbers.length === 0 || filledIn(row) < 2) continue;
    const group = byWidth.get(row.cells.length) ?? { body: [], digits: 0, rank: [0] };
    group.body.push(row);
    group.digits += numbers.map((cell) => textOf(cell).trim()).join('').length;
    group.rank[0] += numbers.length;
    byWidth.set(row.cells.length, group);
  }
  return bestOf([...byWidth.values()]) ?? { body: [], digits: 0 };
}

/** The fullest row above the numbers that is as wide as they are. Of equals it is the first, so that no row of data is passed over. */
function rowAbove(rows: Row[], body: Row[]): Row | undefined {
  const counts = body.map((row) => numbersIn(row).length);
  const typical = counts.toSorted((a, b) => a - b)[counts.length >> 1];
  const first = body[counts.findIndex((count) => 2 * count > typical)];
  const width = first.cells.length;
  const above = rows.filter(({ line }) => line < first.line);
  const fitting = above.flatMap((row, i) => {
    // Row names may have an empty heading, and numpy puts a # before the header.
    const blankFirst = isBlank(row.cells[0]) && filledIn(row) === width - 1;
    const filled = filledIn(row) + Number(blankFirst) - Number(row.cells[0] === '#' && row.cells.length > width);
    if (filled > width || row.cells.length < width - 1 || filled < Math.max(2, filledIn(first) / 2)) return [];
    const isComment = /^\s*#/.test(textOf(row.cells[0]));
    const beforeGap = above.slice(i + 1).some(({ afterGap }) => afterGap);
    // A row of data whose values are all NA, or all "n.d.", is as full as the header.
    const cells = row.cells.slice(0, JUDGED_CELLS).filter((cell) => !isBlank(cell));
    const names = Math.min(filled, width - 1) - numbersIn(row).length - cells.filter(isMissing).length;
    return { row, rank: [names, -beforeGap, -isComment, new Set(cells).size + Number(blankFirst)] };
  });
  return bestOf(fitting)?.row;
}

/** The row that best holds the expected names and, of equals, the one that stands over the numbers. */
export function findHeader(rows: Row[], { expect = [], header, transpose }: OpenOptions): Candidate | undefined {
  const wanted = new Set(transpose || header === 'none' ? [] : expect.map(columnKey));
  const { body, digits } = bodyOf(typeof header === 'number' ? rows.filter(({ line }) => line > header) : rows);
  const above = body.length > 0 && header === undefined ? rowAbove(rows, body) : undefined;
  const likeliest = above ?? (typeof header === 'number' ? undefined : body[0]);
  const candidates = rows.flatMap((row) => {
    if (typeof header === 'number' && row.line !== header) return [];
    // Split at the wrong delimiter, a header is one cell that may equal the whole list of names.
    const isUnsplit = row.cells.length === 1 && textOf(row.cells[0]).includes(',');
    const keys = wanted.size > 0 && !isUnsplit ? row.cells.map(keyOf) : [];
    // Data may hold a name by chance, and a column's number all the more.
    const isData = body.includes(row);
    const names = new Set(keys.filter((key) => wanted.has(key) && !(isData && isColumnNumber(key, row))));
    const found = isData && names.size < 2 ? 0 : names.size;
    const fits = row === likeliest ? (above ? 2 : 1) : 0;
    return { row, rank: [found, fits, digits, Math.min(row.cells.length, 2)] };
  });
  return bestOf(candidates);
}

/** Whether a row with a number over every column of numbers names those columns. It throws if there is no telling. */
export function isHeader({ cells, line }: Row, below: Row[], { header, transpose, expect = [] }: OpenOptions): boolean {
  if (header !== undefined) return header !== 'none';
  const next = below[0]?.cells ?? cells;
  const over = cells.filter((cell, column) => looksNumeric(next[column]) && !isMissing(cell));
  if (over.length < 2 || !over.every(looksNumeric) || next.length !== cells.length || isBlank(cells[0])) return true;
  // Without a header, the columns' numbers are their names.
  const names = new Set(expect.filter((name) => !looksNumeric(next[Number(name) - 1])).map(columnKey));
  if (cells.some((cell) => names.has(keyOf(cell))) || (transpose && over.length < cells.length)) return true;
  const texts = over.map((cell) => textOf(cell).trim());
  const values = texts.map((text) => Number(text.replace(',', '.')));
  // pandas counts its columns from 0, and years follow one another.
  if (values.every((value, i) => value === values[0] + i) && (values[0] === 0 || values[0] > FIRST_YEAR)) return true;
  const isSorted = [1, -1].some((sign) => values.every((value, i) => i === 0 || sign * (value - values[i - 1]) > 0));
  const isLikeData =
    values.includes(0, 1) ||
    texts.some((text) => /[.,]\d{5}/.test(text)) ||
    (!isSorted && !values.every(Number.isInteger));
  // Grain sizes and masses may head their columns, beside a heading for the samples' names.
  const hasHeading = SAMPLE_HEADING.test(keyOf(cells[0])) && next[0] !== cells[0];
  if (isLikeData && !hasHeading) return false;
  throw new TableError(
    'header',
    `line ${line} could be the header or a row of data, as it has numbers where the names should be.`,
    `Pass --header ${line} or --header none.`,
  );
}
