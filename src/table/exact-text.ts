// Values that no JavaScript type holds exactly, as text and back.
import { textOf } from './cells.js';
import type { Cell, CellType } from './types.js';

const DAY_SECONDS = 86_400;
export const DAY_MS = 1000 * DAY_SECONDS;

/** DuckDB stores an infinite date or time as the largest number of its type. */
const [INFINITE_DAYS, INFINITE_TICKS] = [2 ** 31 - 1, 2n ** 63n - 1n];
const INFINITIES: Record<string, number | undefined> = { infinity: 1, '-infinity': -1 };

const REMEMBERED_DAYS = 2 ** 16;

/** Days repeat, and `Date` takes microseconds for each. */
function remembering<Key, Value>(convert: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (known.size > REMEMBERED_DAYS) known.clear();
    if (!known.has(key)) known.set(key, convert(key));
    return known.get(key) as Value;
  };
}

const isoDate = remembering((days: number) => new Date(days * DAY_MS).toISOString().split('T')[0]);
const twoDigits = (value: number): string => `${Math.floor(value)}`.padStart(2, '0');

export function dateText(days: number): string {
  if (Math.abs(days) === INFINITE_DAYS) return days > 0 ? 'infinity' : '-infinity';
  return isoDate(days);
}

export const daysOf = remembering((date: string): number => {
  const sign = INFINITIES[date];
  return sign ? sign * INFINITE_DAYS : Date.parse(date) / DAY_MS;
});

/** `ticks` count units of 10^−digits seconds from 1970. */
export function timestampText(ticks: bigint, digits: number, utc: boolean): string {
  // In nanoseconds, that number is a time in 2262.
  if (digits < 9 && (ticks === INFINITE_TICKS || ticks === -INFINITE_TICKS))
    return ticks > 0n ? 'infinity' : '-infinity';
  const unit = 10n ** BigInt(digits);
  const fraction = ((ticks % unit) + unit) % unit;
  const seconds = Number((ticks - fraction) / unit);
  const days = Math.floor(seconds / DAY_SECONDS);
  const rest = seconds - days * DAY_SECONDS;
  const time = `${twoDigits(rest / 3600)}:${twoDigits((rest / 60) % 60)}:${twoDigits(rest % 60)}`;
  return `${isoDate(days)}T${time}${fraction ? `.${`${fraction}`.padStart(digits, '0')}` : ''}${utc ? 'Z' : ''}`;
}

/** Undefined if 64 bits of such units cannot hold the timestamp. */
export function ticksOf(timestamp: string, digits: number): bigint | undefined {
  const sign = INFINITIES[timestamp];
  if (sign) return BigInt(sign) * INFINITE_TICKS;
  const [seconds, fraction = ''] = timestamp.replace('Z', '').split('.');
  const units = fraction.replace(/0+$/, '').padEnd(digits, '0');
  const ticks = BigInt(Date.parse(`${seconds}Z`) / 1000) * 10n ** BigInt(digits) + BigInt(units);
  return units.length === digits && BigInt.asIntN(64, ticks) === ticks ? ticks : undefined;
}

export function timeText(ticks: bigint, digits: number): string {
  return timestampText(ticks, digits, false).split('T')[1];
}

export function decimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return `${unscaled * 10n ** BigInt(-scale)}`;
  const digits = `${unscaled < 0n ? -unscaled : unscaled}`.padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function hexText(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** JSON has no infinity and no NaN, so those are text. */
export function jsonText(cell: Cell, type: CellType): string {
  if (cell === null) return 'null';
  const isText = type === 'text' || typeof cell === 'string' || !Number.isFinite(Number(cell));
  return isText ? JSON.stringify(textOf(cell, type)) : textOf(cell, type);
}
