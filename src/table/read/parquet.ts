import type { ColumnChunk, ColumnMetaData, RowGroup, SchemaElement, SchemaTree } from 'hyparquet';
import { asyncBufferFromBlob, parquetMetadataAsync, parquetSchema } from 'hyparquet';
import { semaphore } from '../../util/semaphore.js';
import { numberedBlock, rowsPerBlock, sliceCells } from '../blocks.js';
import { checkColumns, checkHeldBytes } from '../limits.js';
import { withLookahead } from '../lookahead.js';
import type { Block, Cells, OpenOptions } from '../types.js';
import { bytesAt } from './byte-reader.js';
import { asSamples } from './columnar.js';
import { decoderFor } from './decoder.js';
import { expectSound, type FileContent, type Note } from './format.js';
import type { Input } from './input.js';
import { decodeColumn, type Window } from './parquet-column.js';
import { exactElement, parquetType } from './parquet-types.js';
import { cellsOf } from './value-types.js';

/** A larger row group is decoded in windows. Each reads the group's bytes again, so their number is bounded. */
const [WINDOW_ROWS, MOST_WINDOWS] = [2 ** 18, 16];

/** Several columns are read at once, and before they are needed. A row group of more values saves memory instead. */
const [MANY_VALUES, COLUMNS_AT_ONCE] = [2 ** 24, 8];

/** What a value counts for in the limits on decoding, besides its stored bytes. A text may share most of its own with the last. */
const [VALUE_BYTES, PREFIXED_BYTES] = [4, 100];

const elementsOf = ({ element, children }: SchemaTree): SchemaElement[] => [
  exactElement(element),
  ...children.flatMap(elementsOf),
];

function* windowsOf(groups: RowGroup[], leastRows: number): Generator<Window> {
  for (const group of groups) {
    const rows = Number(group.num_rows);
    const size = Math.max(leastRows, Math.ceil(rows / MOST_WINDOWS));
    for (let rowStart = 0; rowStart < rows; rowStart += size)
      yield { group, rowStart, rowEnd: Math.min(rows, rowStart + size) };
  }
}

export async function read(input: Input, options: OpenOptions, note: Note): Promise<FileContent> {
  const file = await input.seekable();
  const metadata = await parquetMetadataAsync(asyncBufferFromBlob(file), { geoparquet: false });
  const trees = parquetSchema(metadata).children;
  checkColumns(trees.length);
  const rows = Number(metadata.num_rows);
  const counts = metadata.row_groups.map((group) => Number(group.num_rows));
  const total = counts.reduce((sum, count) => (count >= 0 ? sum + count : NaN), 0);
  expectSound(total === rows, 'its row groups do not add up to its rows');
  const [types, schemas] = [trees.map(parquetType), trees.map(elementsOf)];
  const isLarge = counts.some((count) => count * trees.length > MANY_VALUES);
  const hold = semaphore(isLarge ? 1 : COLUMNS_AT_ONCE);
  const decode = decoderFor(input, 'Parquet', decodeColumn);

  /** `chunks` are those of the column's leaves. */
  async function readColumn(schema: SchemaElement[], chunks: ColumnChunk[], { group, ...rows }: Window) {
    let [offset, end, unpackedSize, valueBytes] = [Infinity, 0, 0, 0];
    for (const chunk of chunks.map(({ meta_data }) => meta_data as ColumnMetaData)) {
      const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
      offset = Math.min(offset, start);
      end = Math.max(end, start + Number(chunk.total_compressed_size));
      unpackedSize += Number(chunk.total_uncompressed_size);
      valueBytes +=
        Number(chunk.num_values) * (chunk.encodings.includes('DELTA_BYTE_ARRAY') ? PREFIXED_BYTES : VALUE_BYTES);
      // The statistics are views of the whole footer, which would be copied to the thread with each.
      chunk.statistics = {};
    }
    checkHeldBytes(unpackedSize, 'a column of one row group', 'Save the file with smaller row groups.');
    const { buffer: bytes } = await bytesAt(file, offset, end);
    const request = { schema, group: { ...group, columns: chunks }, bytes, offset, unpackedSize, ...rows };
    return decode(request, unpackedSize + valueBytes, [bytes]);
  }

  async function readWindow(window: Window | undefined): Promise<Cells[] | undefined> {
    if (!window) return;
    const chunks = window.group.columns.values();
    const own = schemas.map((schema) =>
      schema.filter((element) => !element.num_children).map(() => chunks.next().value as ColumnChunk),
    );
    expectSound(!chunks.next().value, 'it has data that belong to no column');
    return Promise.all(schemas.map((schema, i) => hold(() => readColumn(schema, own[i], window), undefined)));
  }

  async function* blocks(): AsyncGenerator<Block> {
    const step = rowsPerBlock(trees.length);
    const windows = windowsOf(metadata.row_groups, isLarge ? WINDOW_ROWS / 2 : WINDOW_ROWS);
    let before = 0;
    for await (const columns of withLookahead(() => readWindow(windows.next().value), isLarge ? 0 : 1))
      for (let at = 0; at < columns[0].length; at += step) {
        const some = columns.map((cells, column) => cellsOf(types[column], sliceCells(cells, at, at + step)));
        yield numberedBlock(some, some[0].length, before);
        before += some[0].length;
      }
  }
  const fields = trees.map(({ element }, i) => ({ ...types[i].field, name: element.name }));
  const pandas = metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value;
  return asSamples({ fields, blocks: blocks(), rows }, pandas, options, note);
}
