// Rows that sum up others, by their names or by their numbers.

import { quoted } from '../../util/wording.js';
import { isBlank, textOf } from '../cells.js';
import { Columns } from '../columns.js';
import { looksNumeric, parseNumber } from '../numbers.js';
import { checkedReading } from '../reading.js';
import type { Cell, Field, OpenOptions } from '../types.js';
import type { Row } from './records.js';

const WORD = 'total[es]?|totaal|totaux|summe|gesamt|итого|всего|合計|合计|总计|小計|小计';
const PHRASE = `(grand |column |overall |sub[ -]?|sous-|zwischen|ins)?(${WORD})`;
const MEAN = /^((grand|column|overall) )?(mean|average|avg\.?)\s*:?$/i;
const TOTAL = new RegExp(`^(${PHRASE}|((grand|column|overall) )?sums?)\\s*:?$`, 'i');
const SUBTOTAL = new RegExp(`^${PHRASE}($|[\\s:(])|\\s${PHRASE}:?$`, 'i');

/** Text without this has no subtotal. */
export const TOTAL_WORD = new RegExp(WORD, 'i');

/** A group's name and the word Total may each have a column. */
export const LABEL_COLUMNS = 4;
const SUMMED_COLUMNS = 50;

const matches = (pattern: RegExp, cell: Cell): boolean => typeof cell === 'string' && pattern.test(cell.trim());

export const isMeanLabel = (cell: Cell): boolean => matches(MEAN, cell);
export const isTotalLabel = (cell: Cell): boolean => matches(TOTAL, cell) || isMeanLabel(cell);

/** Such as Subtotal, North Total or Total for 2020. */
export const isSubtotalLabel = (cell: Cell): boolean => matches(SUBTOTAL, cell);

export function isNamedSubtotal({ cells }: Row): boolean {
  for (let column = 0; column < LABEL_COLUMNS; column++) if (isSubtotalLabel(cells[column])) return true;
  return false;
}

/** A long table's subtotals are sought once its rows have become samples, so that none loses only some of its parts. */
export function seeksSubtotals(names: string[], { keepTotals, long, reading }: OpenOptions): boolean {
  const remembered = checkedReading(reading, '').long;
  const fields = names.map((name): Field => ({ name, type: 'text' }));
  return !keepTotals && long === undefined && !(remembered && new Columns({ name: '', fields }).hasAll(remembered));
}

export const KEEP_TOTALS = 'To read totals, pass --keep-totals.';
export const NAMED_ROWS = 3;

export function labelIn({ cells }: Row): Cell {
  return cells.find((cell) => !isBlank(cell) && !looksNumeric(cell)) ?? null;
}

export function rowText({ cells }: Row): string {
  return cells
    .slice(0, SUMMED_COLUMNS)
    .map((cell) => textOf(cell))
    .join(' ')
    .trim();
}

/** The first of so many rows, for a note. */
export function namedRows(rows: Row[], count: number, unit: string): string {
  const named = rows.slice(0, NAMED_ROWS).map((row) => `${unit} ${row.line} (${quoted(rowText(row))})`);
  return `${named.join(', ')}${count > NAMED_ROWS ? ` and ${count - NAMED_ROWS} more` : ''}`;
}

/** What the last digit of a number is worth. */
export function lastDigitOf(cell: Cell): number {
  const text = textOf(cell);
  return 10 ** -((text.match(/[.,](\d+)\D*$/)?.[1].length ?? 0) + (text.includes('%') ? 2 : 0));
}

function numberIn(cell: Cell): number {
  const byPoint = parseNumber(textOf(cell), '.');
  return Number.isNaN(byPoint) ? parseNumber(textOf(cell), ',') : byPoint;
}

/** Whether most of a row's numbers are the means of those above them, to the digits that it shows. */
export function holdsMeans(row: Row, above: Row[]): boolean {
  const agreements = row.cells.slice(0, SUMMED_COLUMNS).flatMap((cell, column) => {
    const stated = numberIn(cell);
    if (!stated) return [];
    const values = above.map(({ cells }) => numberIn(cells[column])).filter(Number.isFinite);
    const actual = values.reduce((sum, value) => sum + value, 0) / values.length;
    return Math.abs(actual - stated) <= lastDigitOf(cell) / 2 + 1e-9 * Math.abs(stated);
  });
  const agreeing = agreements.filter(Boolean).length;
  return above.length > 1 && agreeing > Math.max(1, agreements.length / 2);
}
