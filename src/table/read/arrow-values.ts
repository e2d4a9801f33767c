// The library's own getters round timestamps and decimals, and trust a file's offsets. So values are taken from its buffers.
import { type Data, DataType, makeVector, Precision, type Schema, Type, util, type Vector } from 'apache-arrow';
import { DAY_MS, dateText } from '../exact-text.js';
import { expectSound } from './format.js';
import type { ValueType } from './value-types.js';
import * as types from './value-types.js';

type Values = ArrayLike<unknown>;

const TEXTS = [Type.Null, Type.Utf8, Type.LargeUtf8, Type.Utf8View];
const BINARIES = [Type.Binary, Type.LargeBinary, Type.BinaryView, Type.FixedSizeBinary];
const LISTS = [Type.List, Type.LargeList, Type.FixedSizeList];
const INTEGERS = [Type.Int, Type.Date, Type.Time, Type.Timestamp, Type.Duration];

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const membersOf = ({ children }: DataType): ValueType[] => children.map((child) => arrowType(child.type));

/** For each batch, apache-arrow 21 merges the schema with itself, in time that grows with the square of the columns. */
export const withoutMerging = (schema: Schema): Schema => Object.assign(schema, { assign: () => schema });

export function arrowType(type: DataType): ValueType {
  if (TEXTS.includes(type.typeId)) return types.plain('text');
  if (BINARIES.includes(type.typeId)) return types.bytes;
  if (LISTS.includes(type.typeId)) return types.listOf(membersOf(type)[0]);
  if (DataType.isDictionary(type)) return arrowType(type.dictionary);
  if (DataType.isBool(type)) return types.plain('boolean');
  if (DataType.isFloat(type)) return types.plain(type.precision === Precision.DOUBLE ? 'float64' : 'float32');
  if (DataType.isInt(type)) return types.integer(type.bitWidth, type.isSigned);
  if (DataType.isDuration(type)) return types.plain('int64');
  if (DataType.isDecimal(type)) return types.decimal(type.scale);
  if (DataType.isTime(type)) return types.time(3 * type.unit);
  if (DataType.isTimestamp(type)) return types.timestamp(3 * type.unit, type.timezone || undefined);
  if (DataType.isDate(type))
    return type.unit ? { ...types.date, cellOf: (ms: bigint) => dateText(Number(ms) / DAY_MS) } : types.date;
  if (DataType.isStruct(type)) {
    const members = membersOf(type);
    return types.recordOf((row: unknown[]) => members.map((member, i) => [type.children[i].name, member, row[i]]));
  }
  if (!DataType.isMap(type)) return types.anyJson;
  const [keys, values] = membersOf(type.children[0].type);
  return types.recordOf((pairs: unknown[][]) =>
    pairs.map(([key, value]) => [`${types.cellsOf(keys, [key])[0]}`, values, value]),
  );
}

/** Each dictionary is decoded once. Its batches share one list, to which the later ones are added as they come. */
const decoded = new WeakMap<Data, unknown[]>();

function dictionaryValues({ data }: Vector): unknown[] {
  const values = decoded.get(data[0]) ?? [];
  for (const batch of data.filter((one) => !decoded.has(one))) {
    for (const value of Array.from(valuesOf(batch, 0, batch.length))) values.push(value);
    decoded.set(batch, values);
  }
  return values;
}

/** To add to a dictionary, the library takes time for each of its batches. So it is left the first, which stands for all. */
export function shorten(dictionaries: Map<number, Vector>, id: number): void {
  const dictionary = dictionaries.get(id) as Vector;
  dictionaryValues(dictionary);
  dictionaries.set(id, makeVector(dictionary.data[0]));
}

function rangeOf(buffer: Uint8Array, start: number, end: number): Uint8Array {
  expectSound(start >= 0 && start <= end && end <= buffer.length, 'a column has too few values');
  return buffer.subarray(start, end);
}

/** Gives one row's items, by their place among those of all the rows. */
type Cut = (from: number, to: number) => unknown;

function textCutter({ values }: Data, first: number, last: number): Cut {
  const bytes = rangeOf(values, first, last);
  // One call decodes all the rows, and if they are ASCII their offsets still hold.
  const text = decoder.decode(bytes);
  return text.length === bytes.length ? text.slice.bind(text) : (from, to) => decoder.decode(bytes.subarray(from, to));
}

function listCutter({ children }: Data, first: number, last: number): Cut {
  const items = valuesOf(children[0], first, last) as unknown[];
  return (from, to) => items.slice(from, to);
}

/** Rows of varying length. */
function byOffsets(data: Data, start: number, end: number, cutter: typeof listCutter): Values {
  const offsets = rangeOf(data.valueOffsets as unknown as Uint8Array, start, end + 1);
  const first = Number(offsets[0]);
  const cut = cutter(data, first, Number(offsets[end - start]));
  const values = new Array(end - start);
  for (let row = 0; row < values.length; row++) {
    expectSound(offsets[row] <= offsets[row + 1], "a column's offsets go backwards");
    values[row] = cut(Number(offsets[row]) - first, Number(offsets[row + 1]) - first);
  }
  return values;
}

/** What stands in the place of a null is arbitrary. */
function storedValues(data: Data, start: number, end: number): Values {
  const { type, typeId, children, stride } = data;
  const each = (get: (row: number) => unknown): Values => Array.from({ length: end - start }, (_, i) => get(start + i));
  if (INTEGERS.includes(typeId) || (DataType.isFloat(type) && type.precision !== Precision.HALF))
    return rangeOf(data.values, start, end);
  if (typeId === Type.Utf8 || typeId === Type.LargeUtf8) return byOffsets(data, start, end, textCutter);
  if (typeId === Type.FixedSizeList) return each((row) => valuesOf(children[0], row * stride, (row + 1) * stride));
  if (LISTS.includes(typeId) || typeId === Type.Map) return byOffsets(data, start, end, listCutter);
  if (typeId === Type.Struct) {
    const members = children.map((child) => valuesOf(child, start, end));
    return each((row) => members.map((values) => values[row - start]));
  }
  if (typeId === Type.Dictionary) {
    const [values, keys] = [dictionaryValues(data.dictionary as Vector), rangeOf(data.values, start, end)];
    return each((row) => {
      const value = values[Number(keys[row - start])];
      expectSound(value !== undefined || !data.getValid(row), 'a value is not in its dictionary');
      return value;
    });
  }
  if (DataType.isDecimal(type)) {
    const [size, bytes] = [type.bitWidth / 8, util.toUint8Array(data.values)];
    return each((row) => rangeOf(bytes, row * size, (row + 1) * size).toReversed());
  }
  expectSound(typeId === Type.Null || end <= 8 * data.byteLength + 8, 'a column has too few values');
  const vector = makeVector(data);
  return each((row) => vector.get(row));
}

/** The exact values of some rows, for `arrowType` to turn into cells. */
export function valuesOf(data: Data, start: number, end: number): Values {
  expectSound(start >= 0 && start <= end && end <= data.length, 'a column has too few values');
  if (start === end) return [];
  const values = storedValues(data, start, end);
  return data.nullCount > 0 ? Array.from(values, (value, i) => (data.getValid(start + i) ? value : null)) : values;
}
