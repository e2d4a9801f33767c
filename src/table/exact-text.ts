// Values that no JavaScript type holds exactly, as text and back.

export const DAY_MS = 86_400_000;

export function dateText(days: number): string {
  return new Date(days * DAY_MS).toISOString().split('T')[0];
}

export function daysOf(date: string): number {
  return Date.parse(date) / DAY_MS;
}

/** `ticks` count units of 10^−digits seconds from 1970. */
export function timestampText(ticks: bigint, digits: number, utc: boolean): string {
  const unit = 10n ** BigInt(digits);
  const fraction = ((ticks % unit) + unit) % unit;
  const seconds = new Date(Number((ticks - fraction) / unit) * 1000).toISOString().slice(0, -5);
  return `${seconds}${fraction ? `.${`${fraction}`.padStart(digits, '0')}` : ''}${utc ? 'Z' : ''}`;
}

/** Undefined if 64 bits of such units cannot hold the timestamp. */
export function ticksOf(timestamp: string, digits: number): bigint | undefined {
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
