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

const MOMENT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:(\.\d*[1-9])0*|\.0+)?(?:Z| ?UTC|\+00(?::?00)?)?$/;

/** A cell as a level or a sample's name. Stray spaces, the encoding of accents and a format's way with ISO dates do not matter. */
export function labelOf(cell: Cell): string {
  const label = textOf(cell).trim().normalize();
  const moment = MOMENT.exec(label);
  if (!moment) return label;
  const [, day, minute, second = ':00', fraction = ''] = moment;
  return `${day}T${minute}${second}${fraction}`.replace(/T00:00:00$/, '');
}
