// The library makes a JavaScript value of every cell. The usual pages can stay as they lie, which is several times faster.
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { ColumnDecoder, DataReader, PageHeader } from 'hyparquet/src/types.js';
import { PackedText, TextPool } from '../packed-text.js';
import { pickCells, type Stored } from '../stored.js';

const LENGTH_BYTES = 4;

export function readerOf({ buffer, byteOffset, length }: Uint8Array): DataReader {
  return { view: new DataView(buffer, byteOffset, length), offset: 0 };
}

/** Whether the values are text or numbers that need no conversion. */
function isBare({ element: { type, converted_type, logical_type } }: ColumnDecoder): boolean {
  return (
    converted_type === 'UTF8' || (!converted_type && !logical_type && /^(INT32|INT64|FLOAT|DOUBLE)$/.test(`${type}`))
  );
}

/** Passes the definition levels, and tells whether they are one run of the level 1, which is how writers say that no value is null. */
function passLevels(reader: DataReader, count: number): boolean {
  const end = LENGTH_BYTES + reader.view.getUint32(0, true);
  reader.offset = LENGTH_BYTES;
  const isFull = readVarInt(reader) === 2 * count && reader.view.getUint8(reader.offset) === 1;
  reader.offset = end;
  return isFull;
}

function plainText(bytes: Uint8Array, { view, offset }: DataReader, count: number): PackedText {
  const [starts, ends] = [new Int32Array(count), new Int32Array(count)];
  let at = offset;
  for (let row = 0; row < count; row++) {
    starts[row] = at + LENGTH_BYTES;
    at += LENGTH_BYTES + view.getUint32(at, true);
    ends[row] = at;
  }
  if (at > bytes.length) throw new Error('a text runs past its page');
  return new PackedText(new TextPool(bytes), starts, ends);
}

function lookedUp(reader: DataReader, count: number, dictionary: Stored): Stored {
  const indices = new Int32Array(count);
  const width = reader.view.getUint8(reader.offset++);
  if (width > 0) readRleBitPackedHybrid(reader, width, indices, reader.view.byteLength - reader.offset);
  for (let row = 0; row < count; row++)
    if (indices[row] >= dictionary.length) throw new Error('a value is not in its dictionary');
  return pickCells(dictionary, indices);
}

/** A dictionary, or a page of text or numbers without nulls. Undefined for any other page, which is left to the library. */
export function barePage(
  stored: Uint8Array,
  header: PageHeader,
  decoder: ColumnDecoder,
  dictionary: Stored | undefined,
): Stored | undefined {
  const { element, type, codec, compressors } = decoder;
  const page = header.data_page_header ?? header.dictionary_page_header;
  if (!page || page.num_values === 0 || !isBare(decoder)) return undefined;
  const isPlain = header.type === 'DICTIONARY_PAGE' || page.encoding === 'PLAIN';
  if (!isPlain && !page.encoding.endsWith('_DICTIONARY')) return undefined;
  const bytes = decompressPage(stored, header.uncompressed_page_size, codec, compressors);
  const reader = readerOf(bytes);
  const hasLevels = header.type === 'DATA_PAGE' && element.repetition_type !== 'REQUIRED';
  if (hasLevels && !passLevels(reader, page.num_values)) return undefined;
  if (!isPlain) return dictionary && lookedUp(reader, page.num_values, dictionary);
  if (type === 'BYTE_ARRAY') return plainText(bytes, reader, page.num_values);
  const numbers = readPlain(reader, type, page.num_values, undefined);
  if (reader.offset > bytes.length) throw new Error('a number runs past its page');
  return numbers;
}
