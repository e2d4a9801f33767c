import { guessParts, numericColumns, type Table, TableError } from 'continuous-categorical/table';
import type { Opened } from './open.js';
import type { Outline } from './types.js';
import { errorInPage, notesInPage } from './wording.js';

const CORNER_ROWS = 4;
const CORNER_COLUMNS = 40;

/** The likely parts, or why there is no guess. */
function guess(table: Table, exclude: number[]): { parts: number[]; doubts: string[] } {
  try {
    return { parts: guessParts(table, { exclude }), doubts: [] };
  } catch (error) {
    if (error instanceof TableError) return { parts: [], doubts: [errorInPage(error)] };
    throw error;
  }
}

export function outlineOf({ table, ownColumns }: Opened): Outline {
  const { name, fields, preview, noteDetails } = table;
  if (preview.length === 0) throw new TableError('empty', `${name}: the table has no rows.`);
  const columns = [...fields.keys()];
  const shown = preview.columns.slice(0, CORNER_COLUMNS);
  const { parts, doubts } = guess(table, columns.slice(ownColumns));
  const possibleParts = new Set([...numericColumns(table, columns.slice(0, ownColumns)), ...parts]);
  return {
    names: fields.map((field, column) => field.name.trim() || `(column ${column + 1})`),
    // A column with no name, such as R's row numbers, cannot be a part.
    possibleParts: columns.filter((column) => possibleParts.has(column) && fields[column].name.trim() !== ''),
    likelyParts: parts,
    corner: Array.from({ length: Math.min(preview.length, CORNER_ROWS) }, (_, row) =>
      shown.map((cells) => String(cells[row] ?? '')),
    ),
    notes: notesInPage(noteDetails),
    doubts,
  };
}
