import {
  type AsyncBuffer,
  asyncBufferFromBlob,
  type ColumnChunk,
  type ColumnData,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { joinCells, numberedBlock, rowsPerBlock, sliceCells } from '../blocks.js';
import { checkColumns, checkHeldBytes } from '../limits.js';
import type { Block, Cells } from '../types.js';
import { expectSound, type FileContent } from './format.js';
import type { Input } from './input.js';
import { exactElement, parquetType } from './parquet-types.js';
import { cellsOf } from './value-types.js';

/** A larger row group is decoded in windows. Each reads the group's bytes again, so their number is bounded. */
const [WINDOW_ROWS, MOST_WINDOWS] = [2 ** 17, 16];

const parsers = { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };

/** A damaged page may state any size, but none is larger than its column. */
function compressorsUpTo(most: number): Compressors {
  return Object.fromEntries(
    Object.entries(compressors).map(([codec, unpack]) => [
      codec,
      (packed: Uint8Array, length: number) => {
        expectSound(length >= 0 && length <= most, 'a page is larger than its column');
        return unpack(packed, length);
      },
    ]),
  );
}

const elementsOf = ({ element, children }: SchemaTree): SchemaElement[] => [
  exactElement(element),
  ...children.flatMap(elementsOf),
];

/** Some rows of one column. The library is shown a file of only that column and group, as it finds columns by name. */
async function readColumn(
  file: AsyncBuffer,
  metadata: FileMetaData,
  tree: SchemaTree,
  group: RowGroup,
  rowStart: number,
  rowEnd: number,
): Promise<Cells> {
  const size = group.columns.reduce((sum, { meta_data }) => sum + Number(meta_data?.total_uncompressed_size), 0);
  checkHeldBytes(size, 'a column of one row group', 'Save the file with smaller row groups.');
  const schema = [{ ...metadata.schema[0], num_children: 1 }, ...elementsOf(tree)];
  const chunks: ColumnData[] = [];
  await parquetRead({
    file,
    metadata: { ...metadata, schema, row_groups: [group], num_rows: group.num_rows },
    rowStart,
    rowEnd,
    parsers,
    utf8: false,
    compressors: compressorsUpTo(size),
    onChunk: (chunk) => chunks.push(chunk),
  });
  const end = chunks.at(-1)?.rowEnd ?? 0;
  expectSound(end >= rowEnd && end <= group.num_rows, 'a column has the wrong number of values');
  const skipped = chunks[0].rowStart;
  const cells = sliceCells(
    joinCells(chunks.map(({ columnData }) => columnData as Cells)),
    rowStart - skipped,
    rowEnd - skipped,
  );
  // The library gives undefined for an absent list or record, and for a number that its dictionary lacks.
  expectSound(
    tree.children.length > 0 || !Array.isArray(cells) || !cells.includes(undefined),
    'a value is not in its dictionary',
  );
  return cells;
}

export async function readParquet(input: Input): Promise<FileContent> {
  const file = asyncBufferFromBlob(await input.seekable());
  const metadata = await parquetMetadataAsync(file, { geoparquet: false });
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

  async function* blocks(): AsyncGenerator<Block> {
    const step = rowsPerBlock(trees.length);
    let before = 0;
    for (const [i, group] of metadata.row_groups.entries()) {
      const chunks: ColumnChunk[] = group.columns.toReversed();
      const own = leafCounts.map((count) => ({ ...group, columns: chunks.splice(-count).reverse() }));
      expectSound(chunks.length === 0, 'it has data that belong to no column');
      const window = Math.max(WINDOW_ROWS, Math.ceil(counts[i] / MOST_WINDOWS));
      for (let start = 0; start < counts[i]; start += window) {
        const end = Math.min(counts[i], start + window);
        const columns: Cells[] = [];
        for (const [column, tree] of trees.entries())
          columns.push(await readColumn(file, metadata, tree, own[column], start, end));
        for (let at = 0; at < end - start; at += step) {
          const some = columns.map((cells, column) => cellsOf(types[column], sliceCells(cells, at, at + step)));
          yield numberedBlock(some, some[0].length, before + start + at);
        }
      }
      before += counts[i];
    }
  }
  return { fields: trees.map(({ element }, i) => ({ ...types[i].field, name: element.name })), blocks: blocks(), rows };
}
