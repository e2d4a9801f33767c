// A guess of the parts may not pass over a column that could be one.
import { quoted } from '../util/wording.js';
import { isBlank, isMissing, textOf } from './cells.js';
import { hasAmountsOrZeros, hasNameOfNoPart, isMeasurement } from './column-kinds.js';
import { TableError } from './errors.js';
import { looksNumeric } from './numbers.js';
import { SAMPLE_ROWS } from './overlap.js';
import type { Cell, Table } from './types.js';
import { mayMeanZero, zeroRemedy } from './zeros.js';

export const NAME_PARTS = 'Name the parts with --parts.';

/** A number with something stuck to it, such as `65;;`, `12 kg` or `(4)`. */
const SPOILT_NUMBER = /^[^\p{L}\d[{]*(\d(?:[\d.,]*\d)?)(\s+\S{1,5}|[^\p{L}\d]*)$/u;

/** Few labels look like these. */
const MAY_BE_AMOUNT = [
  // 320kg, 510±12, and 0.5U with a laboratory's qualifier
  /^\d[\d.,]*(([kmµμun]?[gl]|t|ha|[kMGT]Wh?|pp[mb])(\/\p{L}+)?|\s*(±|\+\/?-)\s*[\d.,]+%?)$|^\d+[.,]\d+[A-Z]{1,2}$/u,
  // USD 780, ca. 5 and ND (0.5)
  /^((USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD) ?|(ca|approx)\.? |(N\.?D\.?|BDL|LO[DQ]) ?[(<]+)\d[\d.,]*\)?$/,
  // A formula that was not calculated, a spreadsheet's error, and the bytes of a number that the format has no type for
  /^(=.+|#[A-Z/0]+[!?]|0x[\da-f]{32})$/,
];

const isSpoilt = (cell: Cell): boolean => looksNumeric(SPOILT_NUMBER.exec(textOf(cell))?.[1]);
const mayBeAmount = (cell: Cell): boolean => MAY_BE_AMOUNT.some((pattern) => pattern.test(textOf(cell).trim()));

interface Guess {
  parts: number[];
  /** The columns that have no other use, and those of them that do not mostly hold numbers. */
  free: number[];
  others: Set<number>;
  /** If the parts add up to a whole, the number of the first rows in which they fail to. */
  misses: number | undefined;
}

/** Throws if a column in or beside the parts could be one, or if one anywhere has only amounts and zeros. */
export function refusePartlyNumeric(table: Table, { parts, free, others, misses }: Guess): void {
  const near = new Set(free.slice(Math.max(0, free.indexOf(parts[0]) - 1), free.indexOf(parts[parts.length - 1]) + 2));
  const isClosed = misses !== undefined;
  const isRare = (column: number): boolean =>
    misses !== 0 && !hasNameOfNoPart(table, column) && hasAmountsOrZeros(table, column);
  const isComplete = isClosed && table.preview.length < SAMPLE_ROWS;
  for (const column of others.values().filter((column) => near.has(column) || isRare(column))) {
    const cells = Array.from(table.preview.columns[column]);
    const unread = cells.filter((cell) => !isMeasurement(cell));
    const isEmpty = cells.every(isMissing);
    const hasOnlyZeros = unread.every((cell) => mayMeanZero(cell) || isMissing(cell));
    const isLabel = isClosed || column === 0 || hasNameOfNoPart(table, column);
    const hasAmounts =
      !isLabel && 2 * unread.filter(mayBeAmount).length > unread.filter((cell) => !isMissing(cell)).length;
    const hasNumbers = unread.length < cells.length || unread.some(isSpoilt) || hasAmounts;
    const { name, type } = table.fields[column];
    // A file may state that a column has numbers, or have them only further on.
    const mayFill = !isBlank(name) && (/int|float/.test(type) || !!table.preview.files || cells.length >= SAMPLE_ROWS);
    if (isEmpty ? !mayFill && (isComplete || column < parts[0]) : !hasNumbers && !hasOnlyZeros) continue;
    const example = unread.find((cell) => !isBlank(cell));
    const blanks = isEmpty ? 'is empty in the first rows' : 'has empty cells';
    const cause = example === undefined ? blanks : `has cells such as ${quoted(textOf(example))}`;
    const problem = `${table.name}: the column ${quoted(name)} could be a part, but ${cause}.`;
    if (hasOnlyZeros && !isEmpty)
      throw new TableError(
        'zero',
        problem,
        `${zeroRemedy(unread, table.shape.zero)} If it is no part, name the parts with --parts.`,
      );
    throw new TableError('parts', problem, NAME_PARTS);
  }
}
