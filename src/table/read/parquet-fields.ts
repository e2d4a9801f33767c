import type { SchemaElement, SchemaTree } from 'hyparquet';
import { dateText, decimalText, hexText, plainCell, timestampText, timeText } from '../exact-text.js';
import type { Cell, Field } from '../types.js';

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 } as const;

export interface ParquetField {
  field: Field;
  /** How the library is to decode it: as the bare numbers or bytes, where its own conversion would round. */
  element: SchemaElement;
  cellOf?: (value: never) => Cell;
}

function integerOf(value: number | bigint | Uint8Array): bigint {
  return typeof value === 'object' ? BigInt.asIntN(8 * value.length, BigInt(`0x0${hexText(value)}`)) : BigInt(value);
}

export function isNested({ children, element }: SchemaTree): boolean {
  return children.length > 0 || element.repetition_type === 'REPEATED';
}

export function parquetField(tree: SchemaTree): ParquetField {
  const { element } = tree;
  const { name, type, converted_type: converted, logical_type: logical } = element;
  const { converted_type, logical_type, ...bare } = element;
  const kind: string = logical?.type ?? converted ?? '';
  const text: Field = { name, type: 'text' };
  const digits = logical && 'unit' in logical ? DIGITS[logical.unit] : kind.endsWith('MILLIS') ? 3 : 6;
  if (isNested(tree)) return { field: text, element, cellOf: plainCell };
  if (kind === 'DECIMAL')
    return { field: text, element: bare, cellOf: (value) => decimalText(integerOf(value), element.scale ?? 0) };
  if (kind === 'DATE') return { field: { name, type: 'date' }, element: bare, cellOf: dateText };
  if (kind.startsWith('TIMESTAMP')) {
    const utc = logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC;
    const field: Field = { name, type: 'timestamp', clock: { digits, zone: utc ? 'UTC' : undefined } };
    return { field, element: bare, cellOf: (ticks) => timestampText(ticks, digits, utc) };
  }
  if (type === 'INT96') {
    const field: Field = { name, type: 'timestamp', clock: { digits: 9, zone: undefined } };
    return { field, element, cellOf: (ticks) => timestampText(ticks, 9, false) };
  }
  if (kind.startsWith('TIME'))
    return { field: text, element: bare, cellOf: (ticks) => timeText(BigInt(ticks), digits) };
  if (['STRING', 'UTF8', 'ENUM', 'JSON'].includes(kind))
    return { field: text, element: { ...bare, converted_type: 'UTF8' } };
  if (type === 'FLOAT' || kind === 'FLOAT16') return { field: { name, type: 'float32' }, element };
  if (type === 'DOUBLE') return { field: { name, type: 'float64' }, element };
  if (type === 'BOOLEAN') return { field: { name, type: 'boolean' }, element };
  const unsigned = logical?.type === 'INTEGER' ? !logical.isSigned : kind.startsWith('UINT');
  if (type === 'INT32') return { field: { name, type: unsigned ? 'int64' : 'int32' }, element };
  if (type === 'INT64') return { field: { name, type: unsigned ? 'uint64' : 'int64' }, element };
  return { field: text, element: kind === 'UUID' ? element : bare, cellOf: plainCell };
}
