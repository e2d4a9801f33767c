import { TableError } from './errors.js';

/** Room for 65,536 parts, their parameters and their means. */
export const MAX_COLUMNS = 2 ** 18;

/** In characters, for a row of text and so for any of its cells. */
export const MAX_ROW_LENGTH = 2 ** 24;

/** The header must be within so many lines of the top. */
export const HEADER_LINES = 100;

/** Cells of a table that has to be held whole: a sheet, a long or transposed one, or metadata. */
export const MAX_HELD_CELLS = 2 ** 25;

/** Bytes that are unpacked or held at once: a workbook, a Parquet column of one row group, an Arrow batch, a binary file from a pipe. */
export const MAX_HELD_BYTES = 500 * 2 ** 20;

export function checkColumns(count: number): void {
  if (count > MAX_COLUMNS)
    throw new TableError('limit', `the table has more than the limit of ${MAX_COLUMNS} columns.`);
}

export function checkHeldBytes(count: number, what: string, remedy: string): void {
  if (count > MAX_HELD_BYTES)
    throw new TableError('limit', `${what} is above the limit of ${MAX_HELD_BYTES / 2 ** 20} MiB.`, remedy);
}
