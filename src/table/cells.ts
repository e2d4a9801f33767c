import type { Cell, CellType } from './types.js';

/** How R, spreadsheets and pandas write a missing value. */
const MISSING = /^(|NA|N\/A|#N\/A|<NA>|NaN|nan|NULL)$/;

/** The fewest digits that give this float32 back. */
function float32Text(value: number): string {
  for (let digits = 7; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return `${rounded}`;
  }
  return `${Number(value.toPrecision(9))}`;
}

export function textOf(cell: Cell, type?: CellType): string {
  if (typeof cell === 'string') return cell;
  return type === 'float32' && typeof cell === 'number' ? float32Text(cell) : `${cell ?? ''}`;
}

export function isBlank(cell: Cell | undefined): boolean {
  return typeof cell === 'string' ? cell.trim() === '' : cell === null || cell === undefined;
}

export function isMissing(cell: Cell): boolean {
  return MISSING.test(labelOf(cell));
}

/** A cell as a level or a sample's name, for which stray spaces and the encoding of accents do not matter. */
export function labelOf(cell: Cell): string {
  return textOf(cell).trim().normalize();
}
