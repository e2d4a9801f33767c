// One column of one row group.
import type { ColumnChunk, SchemaTree } from 'hyparquet';
import { ByteWriter } from 'hyparquet-writer';
import { writeColumn } from 'hyparquet-writer/src/column.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { encodeNestedValues } from 'hyparquet-writer/src/dremel.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { PackedText } from '../packed-text.js';
import { cellOf, joinColumns, rowsIn, type Stored, unpacked } from '../stored.js';

const LENGTH_BYTES = 4;
const PAGE_BYTES = 2 ** 20;
const JUDGED_CELLS = 256;
const ATTACHED_BYTES = 2 ** 14;

type Bytes = Uint8Array<ArrayBuffer>;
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

/** A writer whose bytes can be taken as they come, and to which large ones are added without a copy. */
export class PieceWriter extends ByteWriter {
  private readonly pieces: Bytes[] = [];

  attach(bytes: Bytes): void {
    this.pieces.push(this.flushed(), bytes);
    this.offset += bytes.length;
  }

  take(): Bytes[] {
    return [...this.pieces.splice(0), this.flushed()];
  }

  private flushed(): Bytes {
    const bytes = new Uint8Array(this.getBuffer());
    this.index = 0;
    return bytes;
  }
}

function writePlainPage(writer: PieceWriter, piece: Stored): void {
  const values = plainBytes(piece as PackedText | ArrayBufferView);
  const levels = Uint8Array.from(definitionLevels(piece.length));
  const size = levels.length + values.length;
  writePageHeader(writer, {
    type: 'DATA_PAGE',
    uncompressed_page_size: size,
    compressed_page_size: size,
    data_page_header: {
      num_values: piece.length,
      encoding: 'PLAIN',
      definition_level_encoding: 'RLE',
      repetition_level_encoding: 'RLE',
    },
  });
  writer.appendBytes(levels);
  if (values.length < ATTACHED_BYTES) writer.appendBytes(values);
  else writer.attach(values as Bytes);
}

function writePlain(writer: PieceWriter, pieces: Stored[], { element }: SchemaTree): ColumnChunk {
  const start = writer.offset;
  for (const piece of pieces) writePlainPage(writer, piece);
  const total = BigInt(writer.offset - start);
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: element.type as NonNullable<typeof element.type>,
      encodings: ['PLAIN', 'RLE'],
      path_in_schema: [element.name],
      codec: 'UNCOMPRESSED',
      num_values: BigInt(rowsIn(pieces)),
      total_compressed_size: total,
      total_uncompressed_size: total,
      data_page_offset: BigInt(start),
    },
  };
}

/** Values that seldom repeat gain little from a dictionary or from Snappy, and are copied as they are, at ten times the speed. */
export function writeChunk(writer: PieceWriter, pieces: Stored[], path: Path): ColumnChunk {
  const [, tree] = path;
  if (!pieces.some(Array.isArray) && seldomRepeats(pieces[0])) return writePlain(writer, pieces, tree);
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
  const pageData = encodeNestedValues(
    path as Parameters<typeof encodeNestedValues>[0],
    unpacked(joinColumns(pieces)) as unknown[],
  );
  return writeColumn({ writer, column: settings as Library['column'], pageData }).chunk as ColumnChunk;
}
