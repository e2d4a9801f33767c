// What a column holds, judged by its name and its first rows.
import { isMissing, textOf } from './cells.js';
import { columnKey } from './columns.js';
import { lineageOf } from './lineage.js';
import { looksNumeric } from './numbers.js';
import { SAMPLE_ROWS } from './overlap.js';
import type { Cell, Table } from './types.js';
import { mayMeanZero, zeroKey } from './zeros.js';

const ROW_NAMES = /^(|unnamed: \d+|\.\.\.1|index|__index_level_\d+__|row|row ?names?|(.*[ ._-])?id)$/;
const TOTAL = /(^|[ ._-])(totals?|sum|valid|all|n|reads)($|[ ._-])/;
const NO_PART =
  /(^|[ ._-])(code|no|nr|number|sample|site|station|plot|subject|replicate|group|batch|year|month|week|day|date|time|age|depth|elevation|altitude|lat|latitude|lon|long|longitude|ph|temp|temperature|weights?|income|dose|score|likelihood|eta|lambda)($|[ ._-])/;

export const namesRows = ({ fields }: Table, column: number): boolean =>
  fields[column].isIndex || ROW_NAMES.test(columnKey(fields[column].name));

export const isCalledTotal = ({ fields }: Table, column: number): boolean => TOTAL.test(columnKey(fields[column].name));

export function hasNameOfNoPart({ fields }: Table, column: number): boolean {
  const key = columnKey(fields[column].name);
  return key.length > 1 && (NO_PART.test(key) || TOTAL.test(key)) && !lineageOf(fields[column]);
}

export function sampleOf({ preview }: Table, column: number): Cell[] {
  return Array.from(preview.columns[column].slice(0, SAMPLE_ROWS));
}

export function isMeasurement(cell: Cell): boolean {
  return looksNumeric(cell) || /^\s*[<>≤≥]=?\s*[\d.,]+\s*%?$/.test(textOf(cell));
}

/** Among the cells that are not missing. Those that are in `zeros` count as numbers. */
export function shareOfNumbers(table: Table, column: number, zeros?: Set<string>): number {
  const presentIn = (cells: Cell[]): Cell[] => cells.filter((cell) => !isMissing(cell));
  let present = presentIn(sampleOf(table, column));
  if (present.length === 0) present = presentIn(Array.from(table.preview.columns[column])).slice(0, SAMPLE_ROWS);
  return present.filter((cell) => isMeasurement(cell) || zeros?.has(zeroKey(cell))).length / present.length;
}

/** The columns whose first rows mostly hold numbers. */
export function numericColumns(table: Table, among: Iterable<number> = table.fields.keys()): number[] {
  return [...among].filter((column) => shareOfNumbers(table, column) >= 0.5);
}

/** Whether a column has some numbers, and otherwise only such cells as dashes, as a rare part does. */
export function hasAmountsOrZeros(table: Table, column: number): boolean {
  const cells = sampleOf(table, column);
  return (
    cells.every((cell) => isMeasurement(cell) || mayMeanZero(cell) || isMissing(cell)) && cells.some(isMeasurement)
  );
}

export function hasAmounts(table: Table, column: number): boolean {
  return shareOfNumbers(table, column) >= 0.5 || hasAmountsOrZeros(table, column);
}
