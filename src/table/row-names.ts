import { quoted } from '../util/wording.js';
import { textOf } from './cells.js';
import { numericColumns } from './column-kinds.js';
import type { Rows, Table } from './types.js';

/** Among so many columns at the left is the one that names the rows, if any does. */
const LABEL_COLUMNS = 5;

/** The text column that best tells the first rows apart. */
function labelColumn(table: Table, used: readonly number[]): number | undefined {
  const left = [...table.fields.keys()].slice(0, LABEL_COLUMNS).filter((column) => !used.includes(column));
  const numeric = numericColumns(table, left);
  const worth = (column: number): number =>
    new Set(Array.from(table.preview.columns[column].slice(0, 100))).size +
    Number(/name/i.test(table.fields[column].name));
  return left.filter((column) => !numeric.includes(column)).sort((a, b) => worth(b) - worth(a))[0];
}

/** Gives a function that names one of the valid rows by the file's own line and by its label, such as `line 14, "Aberavon"`. */
export function rowNamer(table: Table, parts: readonly number[]): (rows: Rows, row: number) => string {
  const column = labelColumn(table, parts);
  const prefix = `${table.name}: `;
  return ({ block, indices }, i) => {
    const row = indices?.[i] ?? i;
    const full = table.place(block, row);
    const place = full.startsWith(prefix) ? full.slice(prefix.length) : full;
    const label = column === undefined ? undefined : quoted(textOf(block.columns[column][row]));
    return label && !place.includes(label) ? `${place}, ${label}` : place;
  };
}

/** Remembers where the rows that `collectData` takes are in the file, as a fit's errors know them only by their order. */
export class RowPlaces {
  private readonly table: Table;
  private readonly blocks: Pick<Rows, 'length' | 'block' | 'indices'>[] = [];

  constructor(table: Table) {
    this.table = table;
  }

  add({ length, indices, block: { lines, files } }: Rows): void {
    this.blocks.push({ length, indices, block: { length: lines.length, lines, files, columns: [] } });
  }

  /** Such as `soils.csv: line 14`. */
  placeOf(row: number): string {
    let left = row;
    for (const { length, block, indices } of this.blocks) {
      if (left < length) return this.table.place(block, indices?.[left] ?? left);
      left -= length;
    }
    throw new RangeError(`Row ${row} was not collected.`);
  }
}
