import type { SchemaElement, SchemaTree } from 'hyparquet';
import { timestampText } from '../exact-text.js';
import type { ValueType } from './value-types.js';
import * as types from './value-types.js';

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 } as const;

const kindOf = ({ logical_type, converted_type }: SchemaElement): string => logical_type?.type ?? converted_type ?? '';

export function isUnsigned(element: SchemaElement): boolean {
  const { logical_type: logical } = element;
  return logical?.type === 'INTEGER' ? !logical.isSigned : kindOf(element).startsWith('UINT');
}

/** The element as the library is to decode it: as bare numbers or bytes, where its own conversion would round. */
export function exactElement(element: SchemaElement): SchemaElement {
  const { converted_type, logical_type, ...bare } = element;
  const kind = kindOf(element);
  if (/^(JSON|ENUM)$/.test(kind)) return { ...bare, converted_type: 'UTF8' };
  return /^(DECIMAL|DATE|TIME.*|INTERVAL|BSON|GEO.*)$/.test(kind) ? bare : element;
}

/** Nanoseconds in 64 bits end in 2262, and Spark writes 9999 for "never". So the unit is microseconds, unless a value is finer. */
function int96(): ValueType {
  const clock = { digits: 6 as 6 | 9, zone: undefined };
  const cellOf = (nanoseconds: bigint): string => {
    if (nanoseconds % 1000n !== 0n) clock.digits = 9;
    return timestampText(nanoseconds, 9, false);
  };
  return { field: { type: 'timestamp', clock }, cellOf };
}

function leafType(element: SchemaElement): ValueType {
  const { type, logical_type: logical } = element;
  const kind = kindOf(element);
  const digits = logical && 'unit' in logical ? DIGITS[logical.unit] : kind.endsWith('MILLIS') ? 3 : 6;
  if (kind === 'DECIMAL') return types.decimal(logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0));
  if (kind === 'DATE') return types.date;
  if (kind.startsWith('TIMESTAMP'))
    return types.timestamp(digits, logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC ? 'UTC' : undefined);
  if (kind.startsWith('TIME')) return types.time(digits);
  if (/^(STRING|UTF8|ENUM|JSON|UUID)$/.test(kind)) return types.plain('text');
  if (type === 'FLOAT' || kind === 'FLOAT16') return types.plain('float32');
  if (type === 'INT96') return int96();
  if (type === 'INT32' || type === 'INT64') return types.integer(type === 'INT32' ? 32 : 64, !isUnsigned(element));
  if (type === 'BOOLEAN') return types.plain('boolean');
  return type === 'DOUBLE' ? types.plain('float64') : types.bytes;
}

/** Of one occurrence of the element. */
function itemType({ element, children }: SchemaTree): ValueType {
  const [kind, [inner]] = [kindOf(element), children];
  if (!inner) return leafType(element);
  if (kind === 'VARIANT') return types.anyJson;
  if (kind === 'LIST')
    return types.listOf(inner.children.length === 1 ? parquetType(inner.children[0]) : itemType(inner));
  const members = new Map(
    (kind.startsWith('MAP') ? inner.children : children).map((child) => [child.element.name, parquetType(child)]),
  );
  const mapValue = kind.startsWith('MAP') ? [...members.values()].at(-1) : undefined;
  return types.recordOf((record: object) =>
    Object.entries(record).map(([name, value]) => [name, mapValue ?? (members.get(name) as ValueType), value]),
  );
}

export function parquetType(tree: SchemaTree): ValueType {
  return tree.element.repetition_type === 'REPEATED' ? types.listOf(itemType(tree)) : itemType(tree);
}
