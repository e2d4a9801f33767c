import { guessParts, numericColumns, type Table, TableError } from 'continuous-categorical/table';
import type { Opened } from './open.js';
import type { Outline } from './types.js';

const CORNER_ROWS = 4;
const CORNER_COLUMNS = 40;

function likelyParts(table: Table, exclude: number[]): number[] {
  try {
    // The ticked boxes show the guess, so its note is not wanted.
    return guessParts({ ...table, notes: [], noteDetails: [] }, { exclude });
  } catch (error) {
    if (error instanceof TableError) return [];
    throw error;
  }
}

export function outlineOf({ table, ownColumns }: Opened): Outline {
  const { name, fields, preview, notes } = table;
  if (preview.length === 0) throw new TableError('empty', `${name}: the table has no rows.`);
  const columns = [...fields.keys()];
  const shown = preview.columns.slice(0, CORNER_COLUMNS);
  return {
    names: fields.map((field, column) => field.name.trim() || `(column ${column + 1})`),
    possibleParts: numericColumns(table, columns.slice(0, ownColumns)),
    likelyParts: likelyParts(table, columns.slice(ownColumns)),
    corner: Array.from({ length: Math.min(preview.length, CORNER_ROWS) }, (_, row) =>
      shown.map((cells) => String(cells[row] ?? '')),
    ),
    notes,
  };
}
