// One column of one row group.
import type { ColumnChunk, SchemaTree } from 'hyparquet';
import type { ByteWriter } from 'hyparquet-writer';
import { writeColumn } from 'hyparquet-writer/src/column.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { encodeNestedValues } from 'hyparquet-writer/src/dremel.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { PackedText } from '../packed-text.js';
import { cellOf, type Stored, unpacked } from '../stored.js';

const LENGTH_BYTES = 4;
const PAGE_BYTES = 2 ** 20;
const JUDGED_CELLS = 256;

type Path = [root: SchemaTree, column: SchemaTree];
type Library = Parameters<typeof writeColumn>[0];

function seldomRepeats(column: Stored): boolean {
  const count = Math.min(column.length, JUDGED_CELLS);
  return (
    new Set(Array.from({ length: count }, (_, i) => cellOf(column, Math.floor((i * column.length) / count)))).size >
    0.9 * count
  );
}

/** The values in the PLAIN encoding, which for numbers is how they lie in memory. */
function plainBytes(column: PackedText | ArrayBufferView): Uint8Array {
  if (!(column instanceof PackedText)) return new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
  const { pool, starts, ends } = PackedText.joined([column], LENGTH_BYTES);
  const view = new DataView(pool.bytes.buffer);
  for (let row = 0; row < starts.length; row++)
    view.setUint32(starts[row] - LENGTH_BYTES, ends[row] - starts[row], true);
  return pool.bytes;
}

/** One run of the level 1, which says that no value is null. */
function definitionLevels(count: number): number[] {
  const bytes: number[] = [];
  let rest = 2 * count;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  return [bytes.length + 2, 0, 0, 0, ...bytes, rest, 1];
}

function writePlain(writer: ByteWriter, values: Uint8Array, count: number, { element }: SchemaTree): ColumnChunk {
  const start = writer.offset;
  const levels = Uint8Array.from(definitionLevels(count));
  const size = levels.length + values.length;
  writePageHeader(writer, {
    type: 'DATA_PAGE',
    uncompressed_page_size: size,
    compressed_page_size: size,
    data_page_header: {
      num_values: count,
      encoding: 'PLAIN',
      definition_level_encoding: 'RLE',
      repetition_level_encoding: 'RLE',
    },
  });
  writer.appendBytes(levels);
  writer.appendBytes(values);
  const total = BigInt(writer.offset - start);
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: element.type as NonNullable<typeof element.type>,
      encodings: ['PLAIN', 'RLE'],
      path_in_schema: [element.name],
      codec: 'UNCOMPRESSED',
      num_values: BigInt(count),
      total_compressed_size: total,
      total_uncompressed_size: total,
      data_page_offset: BigInt(start),
    },
  };
}

/** Values that seldom repeat gain little from a dictionary or from Snappy, and are copied as they are, at ten times the speed. */
export function writeChunk(writer: ByteWriter, column: Stored, path: Path): ColumnChunk {
  const [, tree] = path;
  if (!Array.isArray(column) && seldomRepeats(column))
    return writePlain(writer, plainBytes(column as PackedText), column.length, tree);
  const settings = {
    columnName: tree.element.name,
    element: tree.element,
    schemaPath: path.map(({ element }) => element),
    codec: 'SNAPPY',
    compressors: { SNAPPY: snappyCompress },
    stats: false,
    pageSize: PAGE_BYTES,
    columnIndex: false,
    offsetIndex: false,
  };
  const pageData = encodeNestedValues(path as Parameters<typeof encodeNestedValues>[0], unpacked(column) as unknown[]);
  return writeColumn({ writer, column: settings as Library['column'], pageData }).chunk as ColumnChunk;
}
