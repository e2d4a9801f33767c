import {
  asyncBufferFromBlob,
  type ColumnChunk,
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { semaphore } from '../../util/semaphore.js';
import { numberedBlock, rowsPerBlock, sliceCells } from '../blocks.js';
import { checkColumns, checkHeldBytes } from '../limits.js';
import { withLookahead } from '../lookahead.js';
import type { Block, Cells } from '../types.js';
import { bytesAt } from './byte-reader.js';
import { expectSound, type FileContent } from './format.js';
import type { Input } from './input.js';
import type { ColumnRequest } from './parquet-column.js';
import { ColumnDecoder } from './parquet-decoder.js';
import { exactElement, parquetType } from './parquet-types.js';
import { cellsOf } from './value-types.js';

/** A larger row group is decoded in windows. Each reads the group's bytes again, so their number is bounded. */
const [WINDOW_ROWS, MOST_WINDOWS] = [2 ** 18, 16];

/** Several columns are read at once, and before they are needed. A row group of more values saves memory instead. */
const [MANY_VALUES, COLUMNS_AT_ONCE] = [2 ** 24, 8];

interface Window {
  group: RowGroup;
  rowStart: number;
  rowEnd: number;
}

const elementsOf = ({ element, children }: SchemaTree): SchemaElement[] => [
  exactElement(element),
  ...children.flatMap(elementsOf),
];

function windowsOf(group: RowGroup, least: number): Window[] {
  const rows = Number(group.num_rows);
  const size = Math.max(least, Math.ceil(rows / MOST_WINDOWS));
  return Array.from({ length: Math.ceil(rows / size) }, (_, i) => ({
    group,
    rowStart: i * size,
    rowEnd: Math.min(rows, (i + 1) * size),
  }));
}

/** `columns` are the chunks of the tree's leaves. */
async function requestFor(
  file: Blob,
  { version, schema: [root] }: FileMetaData,
  tree: SchemaTree,
  columns: ColumnChunk[],
  { group, ...rows }: Window,
): Promise<ColumnRequest> {
  const chunks = columns.map(({ meta_data }) => meta_data as ColumnMetaData);
  const unpackedSize = chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
  const starts = chunks.map((chunk) => Number(chunk.dictionary_page_offset || chunk.data_page_offset));
  const [offset, end] = [
    Math.min(...starts),
    Math.max(...starts.map((start, i) => start + Number(chunks[i].total_compressed_size))),
  ];
  checkHeldBytes(unpackedSize, 'a column of one row group', 'Save the file with smaller row groups.');
  // The statistics are views of the whole footer, which would be copied to the thread with each.
  const bare = columns.map((column, i) => ({ ...column, meta_data: { ...chunks[i], statistics: {} } }));
  const schema = [{ ...root, num_children: 1 }, ...elementsOf(tree)];
  const metadata = {
    version,
    schema,
    row_groups: [{ ...group, columns: bare }],
    num_rows: group.num_rows,
    metadata_length: 0,
  };
  return { metadata, bytes: (await bytesAt(file, offset, end)).buffer, offset, unpackedSize, ...rows };
}

export async function readParquet(input: Input): Promise<FileContent> {
  const file = await input.seekable();
  const metadata = await parquetMetadataAsync(asyncBufferFromBlob(file), { geoparquet: false });
  const trees = parquetSchema(metadata).children;
  checkColumns(trees.length);
  const rows = Number(metadata.num_rows);
  const counts = metadata.row_groups.map((group) => Number(group.num_rows));
  expectSound(
    counts.every((count) => count >= 0) && counts.reduce((a, b) => a + b, 0) === rows,
    'its row groups do not add up to its rows',
  );
  const types = trees.map(parquetType);
  const leafCounts = trees.map((tree) => elementsOf(tree).filter(({ num_children }) => !num_children).length);
  const isLarge = counts.some((count) => count * trees.length > MANY_VALUES);
  const hold = semaphore(isLarge ? 1 : COLUMNS_AT_ONCE);

  async function readWindow(window: Window, decoder: ColumnDecoder): Promise<Cells[]> {
    const chunks = window.group.columns.toReversed();
    const own = leafCounts.map((count) => chunks.splice(-count).reverse());
    expectSound(chunks.length === 0, 'it has data that belong to no column');
    return Promise.all(
      trees.map((tree, i) =>
        hold(() => decoder.decode(() => requestFor(file, metadata, tree, own[i], window)), undefined),
      ),
    );
  }

  async function* blocks(): AsyncGenerator<Block> {
    const [step, decoder] = [rowsPerBlock(trees.length), new ColumnDecoder()];
    const windows = metadata.row_groups
      .flatMap((group) => windowsOf(group, isLarge ? WINDOW_ROWS / 2 : WINDOW_ROWS))
      .values();
    const readNext = async (): Promise<Cells[] | undefined> => {
      const { value } = windows.next();
      return value && readWindow(value, decoder);
    };
    let before = 0;
    try {
      for await (const columns of withLookahead(readNext, isLarge ? 0 : 1))
        for (let at = 0; at < columns[0].length; at += step) {
          const some = columns.map((cells, column) => cellsOf(types[column], sliceCells(cells, at, at + step)));
          yield numberedBlock(some, some[0].length, before);
          before += some[0].length;
        }
    } finally {
      await decoder.close();
    }
  }
  return { fields: trees.map(({ element }, i) => ({ ...types[i].field, name: element.name })), blocks: blocks(), rows };
}
