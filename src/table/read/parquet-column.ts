import { type ColumnData, type Compressors, parquetRead, type RowGroup, type SchemaElement } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { joinCells } from '../blocks.js';
import type { Cells } from '../types.js';
import { expectSound } from './format.js';
import { isUnsigned } from './parquet-types.js';

export interface Window {
  group: RowGroup;
  rowStart: number;
  rowEnd: number;
}

/** The schema and the group have only one column, as the library finds columns by name. */
export interface ColumnRequest extends Window {
  schema: SchemaElement[];
  /** The part of the file that holds the column, and where that starts. */
  bytes: ArrayBuffer;
  offset: number;
  unpackedSize: number;
}

const ARRAY_TYPES: Record<string, new (values: never[]) => Cells> = {
  DOUBLE: Float64Array,
  FLOAT: Float32Array,
  INT32: Int32Array,
  INT64: BigInt64Array,
};

const parsers = { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };

/** A damaged page may state any size, but none is larger than its column. */
function compressorsUpTo(most: number): Compressors {
  const bounded = (unpack: Compressors['GZIP']) => (packed: Uint8Array, length: number) => {
    expectSound(length >= 0 && length <= most, 'a page is larger than its column');
    return unpack?.(packed, length);
  };
  return Object.fromEntries(Object.entries(compressors).map(([codec, unpack]) => [codec, bounded(unpack)]));
}

/** The library gives a page that has a dictionary as a plain array. A typed one is many times faster to hand over and to read. */
function typedIfNumbers(cells: Cells, element: SchemaElement): Cells {
  const ArrayType = isUnsigned(element) ? undefined : ARRAY_TYPES[element.type ?? ''];
  if (!ArrayType || !Array.isArray(cells)) return cells;
  return cells.includes(null) || cells.includes(undefined) ? cells : new ArrayType(cells as never[]);
}

export async function decodeColumn({ schema, group, bytes, offset, unpackedSize, rowStart, rowEnd }: ColumnRequest) {
  const footer = { version: 2, metadata_length: 0, num_rows: group.num_rows, row_groups: [group] };
  const byteLength = offset + bytes.byteLength;
  const slice = (start: number, end = byteLength): ArrayBuffer =>
    end - start === bytes.byteLength ? bytes : bytes.slice(start - offset, end - offset);
  const chunks: ColumnData[] = [];
  await parquetRead({
    metadata: { ...footer, schema: [{ name: 'root', num_children: 1 }, ...schema] },
    rowStart,
    rowEnd,
    file: { byteLength, slice },
    parsers,
    utf8: false,
    compressors: compressorsUpTo(unpackedSize),
    onChunk: (chunk) => chunks.push(chunk),
  });
  const end = chunks.at(-1)?.rowEnd ?? 0;
  expectSound(end >= rowEnd && end <= group.num_rows, 'a column has the wrong number of values');
  const [element, ...members] = schema;
  const isNested = members.length > 0 || element.repetition_type === 'REPEATED';
  const pages = chunks.map(({ columnData }) => columnData as Cells);
  const all = joinCells(isNested ? pages : pages.map((page) => typedIfNumbers(page, element)));
  // A copy, as a view would hold on to all the column's bytes.
  const cells = all.slice(rowStart - chunks[0].rowStart, rowEnd - chunks[0].rowStart);
  // The library gives undefined for an absent list or record, and for a number that its dictionary lacks.
  expectSound(isNested || !Array.isArray(cells) || !cells.includes(undefined), 'a value is not in its dictionary');
  return cells;
}
