const WHOLE = new Intl.NumberFormat('en');
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function showCount(count: number): string {
  return WHOLE.format(count);
}

/** Such as 1 row or 1,200 rows. */
export function showCounted(count: number, noun: string): string {
  return `${showCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Such as 1.25M. */
export function showRate(rate: number): string {
  return COMPACT.format(rate);
}

export function showNumber(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', '∞');
  if (value === 0) return '0';
  const size = Math.abs(value);
  if (size < 1e-3 || size >= 1e9) return value.toExponential(digits - 1);
  return size >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits);
}

/** A round number on an axis, such as 10 or 0.25. */
export function showTick(value: number): string {
  return String(Number(value.toPrecision(3)));
}

export function showPercent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A long name loses its middle, since names such as taxa differ at their ends. */
export function shortened(name: string, most = 34): string {
  const head = Math.floor(most / 4);
  return name.length > most ? `${name.slice(0, head)}…${name.slice(head + 1 - most)}` : name;
}
