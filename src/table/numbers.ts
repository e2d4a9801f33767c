import type { Cell, DecimalMark } from './types.js';

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED: Record<DecimalMark, RegExp> = {
  '.': /^[+-]?[1-9]\d{0,2}((,\d\d){0,9}[,\s'’]\d{3}){1,9}(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.\s'’]\d{3}){1,9}(,\d*)?$/,
};

/** Up to so many digits make an exact integer, whose quotient by an exact power of ten is correctly rounded. */
const EXACT_DIGITS = 15;
const POWERS = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const ZERO = 48;

/** The common case at three times the speed of `Number`: digits with at most one mark, given by its code. Else NaN. */
export function parseDigits(cell: string, markCode: number): number {
  const { length } = cell;
  let whole = 0;
  let point = -1;
  for (let at = 0; at < length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) whole = whole * 10 + (code - ZERO);
    else if (code === markCode && point < 0 && length > 1) point = at;
    else return NaN;
  }
  if (length === 0) return NaN;
  if (length > EXACT_DIGITS) return Number(cell);
  return point < 0 ? whole : whole / POWERS[length - 1 - point];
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
