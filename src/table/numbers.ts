import type { Cell, DecimalMark } from './types.js';

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED: Record<DecimalMark, RegExp> = {
  '.': /^[+-]?[1-9]\d{0,2}((,\d\d){0,9}[,\s'’]\d{3}){1,9}(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.\s'’]\d{3}){1,9}(,\d*)?$/,
};

/** Powers of ten are exact up to this one, so that a safe integer's quotient by them is correctly rounded. */
const EXACT_POWER = 22;
const POWERS = Float64Array.from({ length: EXACT_POWER + 1 }, (_, power) => Number(`1e${power}`));
const [MINUS, ZERO] = [45, 48];

/** The common case at several times the speed of `parseNumber`: digits with at most one mark, given by its code. Else NaN. */
export function parseDigits(cell: string, mark: number): number {
  const end = cell.length;
  const first = cell.charCodeAt(0) === MINUS ? 1 : 0;
  let whole = 0;
  let point = -1;
  for (let at = first; at < end; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) whole = whole * 10 + (code - ZERO);
    else if (code === mark && point < 0) point = at;
    else return NaN;
  }
  const decimals = point < 0 ? 0 : end - 1 - point;
  if (end - first <= (point < 0 ? 0 : 1)) return NaN;
  if (whole > Number.MAX_SAFE_INTEGER || decimals > EXACT_POWER) return Number(cell.replace(',', '.'));
  return (first > 0 ? -whole : whole) / POWERS[decimals];
}

/** A number as people write it: with grouped digits, a percent sign or a typeset minus. NaN if it is none. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  if (mark === '.' && PLAIN.test(cell)) return Number(cell);
  const text = cell.trim().replace('−', '-');
  if (text.endsWith('%') && text.indexOf('%') === text.length - 1) return parseNumber(text.slice(0, -1), mark) / 100;
  if (/^-inf(inity)?$/i.test(text)) return -Infinity;
  const digits = GROUPED[mark].test(text) ? text.replace(mark === '.' ? /[,\s'’]/g : /[.\s'’]/g, '') : text;
  const plain = mark === '.' ? digits : digits.replace('.', '?').replace(',', '.');
  return PLAIN.test(plain) ? Number(plain) : NaN;
}

/** With either decimal mark. */
export function looksNumeric(cell: Cell | undefined): boolean {
  if (typeof cell !== 'string') return typeof cell === 'bigint' || (typeof cell === 'number' && !Number.isNaN(cell));
  return !Number.isNaN(parseNumber(cell, '.')) || !Number.isNaN(parseNumber(cell, ','));
}

/** The mark with which a cell is a number, if it matters. */
export function markShownBy(cell: Cell): DecimalMark | 'either' | undefined {
  if (typeof cell !== 'string' || !/[.,]/.test(cell)) return undefined;
  const [byPoint, byComma] = [parseNumber(cell, '.'), parseNumber(cell, ',')];
  if (Object.is(byPoint, byComma)) return undefined;
  return Number.isNaN(byComma) ? '.' : Number.isNaN(byPoint) ? ',' : 'either';
}
