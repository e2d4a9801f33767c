// The types that Parquet and Arrow share, and how their values become cells.
import { dateText, decimalText, hexText, jsonText, timestampText, timeText } from '../exact-text.js';
import type { Cell, Cells, CellType, Field } from '../types.js';

export interface ValueType {
  field: Omit<Field, 'name'>;
  /** For values that are no cells as they stand. */
  cellOf?: (value: never) => Cell;
  /** Whether the cell's text is JSON already. */
  isJson?: boolean;
}

export function cellsOf({ cellOf }: ValueType, values: ArrayLike<unknown>): Cells {
  if (!cellOf) return values as Cells;
  return Array.from(values, (value) => (value === null || value === undefined ? null : cellOf(value as never)));
}

function jsonOf(type: ValueType, value: unknown): string {
  const cell = cellsOf(type, [value])[0] ?? null;
  return type.isJson ? `${cell}` : jsonText(cell, type.field.type);
}

const asText = <Value>(cellOf: (value: Value) => string, isJson = false): ValueType => ({
  field: { type: 'text' },
  cellOf,
  isJson,
});

export const plain = (type: CellType): ValueType => ({ field: { type } });
export const integer = (bits: number, isSigned: boolean): ValueType =>
  plain(bits < 32 || (bits === 32 && isSigned) ? 'int32' : bits < 64 || isSigned ? 'int64' : 'uint64');
export const date: ValueType = { field: { type: 'date' }, cellOf: dateText };
/** Without the prefix, some would read as decimal numbers. */
export const bytes = asText((value: Uint8Array) => `0x${hexText(value)}`);
export const time = (digits: number) => asText((ticks: number | bigint) => timeText(BigInt(ticks), digits));

/** Rare types, such as intervals, go as the library gives them. */
export const anyJson = asText(
  (value) => JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? `${item}` : item)),
  true,
);

/** An unscaled value is a number, or big-endian bytes. */
export function decimal(scale: number): ValueType {
  if (Math.abs(scale) > 1000) throw new Error(`a decimal has the scale ${scale}`);
  return asText((value: number | bigint | Uint8Array) => {
    const unscaled =
      typeof value === 'object' ? BigInt.asIntN(8 * value.length, BigInt(`0x0${hexText(value)}`)) : value;
    return decimalText(BigInt(unscaled), scale);
  }, true);
}

export function timestamp(digits: number, zone: string | undefined): ValueType {
  return {
    field: { type: 'timestamp', clock: { digits: (digits || 3) as 3 | 6 | 9, zone } },
    cellOf: (ticks: bigint) => timestampText(ticks, digits, zone !== undefined),
  };
}

export const listOf = (item: ValueType) =>
  asText((values: ArrayLike<unknown>) => `[${Array.from(values, (value) => jsonOf(item, value))}]`, true);

/** A struct or a map, as JSON. `entriesOf` gives each member's name, type and value. */
export const recordOf = <Value>(entriesOf: (value: Value) => [string, ValueType, unknown][]) =>
  asText(
    (record: Value) =>
      `{${entriesOf(record).map(([name, type, value]) => `${JSON.stringify(name)}:${jsonOf(type, value)}`)}}`,
    true,
  );
