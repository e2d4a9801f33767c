// The library's own getters round timestamps and decimals, and trust a file's offsets. So values are taken from its buffers.
import { type Data, type DataType, makeVector, Precision, Type, type Vector } from 'apache-arrow';
import { DAY_MS, dateText } from '../exact-text.js';
import { expectSound } from './format.js';
import type { ValueType } from './value-types.js';
import * as types from './value-types.js';

type Values = ArrayLike<unknown>;

/** The members that only some types have. */
type AnyType = DataType &
  Record<'bitWidth' | 'precision' | 'scale' | 'unit' | 'listSize', number> & {
    isSigned: boolean;
    timezone?: string;
    dictionary: DataType;
  };

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function arrowType(dataType: DataType): ValueType {
  const type = dataType as AnyType;
  const members = (type.children ?? []).map((child) => arrowType(child.type));
  switch (type.typeId) {
    case Type.Dictionary:
      return arrowType(type.dictionary);
    case Type.Null:
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return types.plain('text');
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return types.bytes;
    case Type.Bool:
      return types.plain('boolean');
    case Type.Float:
      return types.plain(type.precision === Precision.DOUBLE ? 'float64' : 'float32');
    case Type.Int: {
      const bits = type.bitWidth + (type.isSigned ? 0 : 1);
      return types.plain(bits <= 32 ? 'int32' : bits <= 64 ? 'int64' : 'uint64');
    }
    case Type.Duration:
      return types.plain('int64');
    case Type.Decimal:
      return types.decimal(type.scale);
    case Type.Date:
      return type.unit ? { ...types.date, cellOf: (ms: bigint) => dateText(Number(ms) / DAY_MS) } : types.date;
    case Type.Time:
      return types.time(3 * type.unit);
    case Type.Timestamp:
      return types.timestamp(3 * type.unit, type.timezone || undefined);
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList:
      return types.listOf(members[0]);
    case Type.Struct:
      return types.recordOf((values: unknown[]) =>
        members.map((member, i) => [type.children[i].name, member, values[i]]),
      );
    case Type.Map: {
      const [keys, values] = (type.children[0].type as DataType).children.map((child) => arrowType(child.type));
      return types.recordOf((pairs: unknown[][]) =>
        pairs.map(([key, value]) => [`${types.cellsOf(keys, [key])[0]}`, values, value]),
      );
    }
    default:
      return types.anyJson;
  }
}

/** Each dictionary is decoded once, by its first batch, and its later batches are added as they come. */
const dictionaries = new WeakMap<Data, { batches: number; values: unknown[] }>();

function dictionaryValues({ data }: Vector): unknown[] {
  const known = dictionaries.get(data[0]) ?? { batches: 0, values: [] };
  for (const batch of data.slice(known.batches))
    for (const value of Array.from(valuesOf(batch, 0, batch.length))) known.values.push(value);
  known.batches = data.length;
  dictionaries.set(data[0], known);
  return known.values;
}

function rangeOf<Buffer extends Uint8Array>(buffer: Buffer, start: number, end: number): Buffer {
  expectSound(start >= 0 && start <= end && end <= buffer.length, 'a column has too few values');
  return buffer.subarray(start, end) as Buffer;
}

/** Rows of varying length. `read` gets the range of all their items, and gives a function that cuts one row out of it. */
function byOffsets(
  data: Data,
  start: number,
  end: number,
  read: (first: number, last: number) => (from: number, to: number) => unknown,
): Values {
  const offsets = rangeOf(data.valueOffsets as unknown as Uint8Array, start, end + 1);
  const first = Number(offsets[0]);
  const cut = read(first, Number(offsets[end - start]));
  const values = new Array(end - start);
  for (let row = 0; row < values.length; row++) {
    expectSound(offsets[row] <= offsets[row + 1], "a column's offsets go backwards");
    values[row] = cut(Number(offsets[row]) - first, Number(offsets[row + 1]) - first);
  }
  return values;
}

/** What stands in the place of a null is arbitrary. */
function storedValues(data: Data, start: number, end: number): Values {
  const type = data.type as AnyType;
  const each = (get: (row: number) => unknown): Values => Array.from({ length: end - start }, (_, i) => get(start + i));
  switch (type.typeId) {
    case Type.Utf8:
    case Type.LargeUtf8:
      return byOffsets(data, start, end, (first, last) => {
        const bytes = rangeOf(data.values as Uint8Array, first, last);
        // One call decodes all the rows, and if they are ASCII their offsets still hold.
        const text = decoder.decode(bytes);
        return text.length === bytes.length
          ? (from, to) => text.slice(from, to)
          : (from, to) => decoder.decode(bytes.subarray(from, to));
      });
    case Type.List:
    case Type.LargeList:
    case Type.Map:
      return byOffsets(data, start, end, (first, last) => {
        const items = Array.from(valuesOf(data.children[0], first, last));
        return (from, to) => items.slice(from, to);
      });
    case Type.FixedSizeList:
      return each((row) => valuesOf(data.children[0], row * type.listSize, (row + 1) * type.listSize));
    case Type.Struct: {
      const members = data.children.map((child) => valuesOf(child, start, end));
      return each((row) => members.map((values) => values[row - start]));
    }
    case Type.Dictionary: {
      const [values, keys] = [dictionaryValues(data.dictionary as Vector), rangeOf(data.values, start, end)];
      return each((row) => {
        const value = values[Number(keys[row - start])];
        expectSound(value !== undefined || !data.getValid(row), 'a value is not in its dictionary');
        return value;
      });
    }
    case Type.Decimal: {
      const [size, { buffer, byteOffset, byteLength }] = [type.bitWidth / 8, data.values as Uint32Array];
      const bytes = rangeOf(new Uint8Array(buffer, byteOffset, byteLength), start * size, end * size);
      return each((row) => bytes.slice((row - start) * size, (row - start + 1) * size).reverse());
    }
    case Type.Int:
    case Type.Date:
    case Type.Time:
    case Type.Timestamp:
    case Type.Duration:
      return rangeOf(data.values, start, end);
    default: {
      if (type.typeId === Type.Float && type.precision !== Precision.HALF) return rangeOf(data.values, start, end);
      expectSound(type.typeId === Type.Null || end <= 8 * data.byteLength + 8, 'a column has too few values');
      const vector = makeVector(data);
      return each((row) => vector.get(row));
    }
  }
}

/** The exact values of some rows, for `arrowType` to turn into cells. */
export function valuesOf(data: Data, start: number, end: number): Values {
  expectSound(start >= 0 && start <= end && end <= data.length, 'a column has too few values');
  if (start === end) return [];
  const values = storedValues(data, start, end);
  return data.nullCount > 0 ? Array.from(values, (value, i) => (data.getValid(start + i) ? value : null)) : values;
}
