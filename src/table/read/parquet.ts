import {
  type ColumnMetaData,
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { compressors as stockCompressors } from 'hyparquet-compressors';
import { decompressBlock } from 'lz4js';
import { numberedBlock, rowsPerBlock } from '../blocks.js';
import { checkColumns, checkHeldBytes } from '../limits.js';
import { joinColumns, type Stored, sliceColumn, unpacked } from '../stored.js';
import type { Block, Cells, Sliceable } from '../types.js';
import { ByteReader, chunksOf, concatenated } from './byte-reader.js';
import type { Input } from './input.js';
import { isNested, type ParquetField, parquetField } from './parquet-fields.js';
import { barePage, readerOf } from './parquet-pages.js';
import type { Reading } from './reading.js';

/** A page's header holds little more than two of its values. */
const PAGE_HEADER_BYTES = 2 ** 16;
const REMEDY = 'Save it in smaller pieces.';

/** The stock one fails on an empty page, such as the dictionary of a column of nulls. */
function unpackLz4(packed: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  decompressBlock(packed, bytes, 0, packed.length, 0);
  return bytes;
}

const compressors = { ...stockCompressors, LZ4_RAW: unpackLz4 };
const parsers = { ...DEFAULT_PARSERS, timestampFromNanoseconds: (ticks: bigint) => ticks };

const bufferOf = (file: Sliceable) => ({
  byteLength: file.size,
  slice: (start: number, end = file.size) => file.slice(start, end).arrayBuffer(),
});

/** A page at a time, as a row group may have millions of rows. */
async function* flatPages(
  file: Sliceable,
  chunk: ColumnMetaData,
  root: SchemaTree,
  tree: SchemaTree,
  { element }: ParquetField,
): AsyncGenerator<Stored> {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const bytes = new ByteReader(chunksOf(file, start, start + Number(chunk.total_compressed_size)));
  const decoder = {
    ...chunk,
    pathInSchema: chunk.path_in_schema,
    element,
    schemaPath: [root, tree],
    parsers,
    compressors,
    utf8: false,
  };
  let dictionary: Stored | undefined;
  let unpackedDictionary: DecodedArray | undefined;
  for (;;) {
    const head = readerOf(await bytes.peek(PAGE_HEADER_BYTES));
    if (head.view.byteLength === 0) return;
    const header = parquetHeader(head);
    checkHeldBytes(header.uncompressed_page_size, 'a page of the file', REMEDY);
    await bytes.take(head.offset);
    const page = await bytes.take(header.compressed_page_size);
    let cells = barePage(page, header, decoder, dictionary);
    if (!cells) {
      unpackedDictionary ??= dictionary && (unpacked(dictionary) as DecodedArray);
      const reader = readerOf(chunk.codec === 'UNCOMPRESSED' ? concatenated([page]) : page);
      const { data = [] } = readPage(reader, header, decoder, unpackedDictionary, 0);
      cells = (header.type === 'DICTIONARY_PAGE' ? convert(data, decoder) : data) as Cells;
    }
    if (header.type === 'DICTIONARY_PAGE') dictionary = cells;
    else yield cells;
  }
}

/** Lists and records are put together by the library, a row group at a time. */
async function* nestedPages(
  file: Sliceable,
  metadata: FileMetaData,
  name: string,
  rowStart: number,
  rowEnd: number,
): AsyncGenerator<Stored> {
  const pages: Cells[] = [];
  await parquetRead({
    file: bufferOf(file),
    metadata,
    compressors,
    columns: [name],
    rowStart,
    rowEnd,
    onComplete: (rows) => pages.push(rows.map(([value]) => value)),
  });
  yield* pages;
}

/** Hands out a column's cells in the lengths that are asked for, which the pages of different columns do not share. */
function cellReader(pages: AsyncGenerator<Stored>, { cellOf }: ParquetField): (length: number) => Promise<Stored> {
  let page: Stored = [];
  let at = 0;
  return async (length) => {
    const pieces: Stored[] = [];
    for (let needed = length; needed > 0; ) {
      if (at === page.length) {
        const { done, value } = await pages.next();
        if (done) throw new Error('a column has too few values');
        [page, at] = [value, 0];
      }
      const count = Math.min(needed, page.length - at);
      pieces.push(sliceColumn(page, at, at + count));
      at += count;
      needed -= count;
    }
    const cells = joinColumns(pieces);
    return cellOf ? Array.from(cells as Cells, (value) => (value === null ? null : cellOf(value as never))) : cells;
  };
}

export async function readParquet(input: Input): Promise<Reading> {
  const file = await input.seekable();
  const metadata = await parquetMetadataAsync(bufferOf(file), { geoparquet: false });
  const root = parquetSchema(metadata);
  checkColumns(root.children.length);
  const columns = root.children.map(parquetField);
  async function* blocks(): AsyncGenerator<Block> {
    let before = 0;
    for (const group of metadata.row_groups) {
      const end = before + Number(group.num_rows);
      const chunks = new Map(
        group.columns.map(({ meta_data }) => [meta_data?.path_in_schema[0], meta_data as ColumnMetaData]),
      );
      const readers = root.children.map((tree, i) => {
        const chunk = chunks.get(tree.element.name) as ColumnMetaData;
        if (!isNested(tree)) return cellReader(flatPages(file, chunk, root, tree, columns[i]), columns[i]);
        checkHeldBytes(Number(chunk.total_uncompressed_size), 'a nested column of one row group', REMEDY);
        return cellReader(nestedPages(file, metadata, tree.element.name, before, end), columns[i]);
      });
      while (before < end) {
        const length = Math.min(rowsPerBlock(readers.length), end - before);
        yield numberedBlock(await Promise.all(readers.map((read) => read(length))), length, before);
        before += length;
      }
    }
  }
  return { fields: columns.map(({ field }) => field), blocks: blocks(), rows: Number(metadata.num_rows) };
}
