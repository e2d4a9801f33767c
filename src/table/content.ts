import { columnsOf, numberedBlock, rowsPerBlock } from './blocks.js';
import type { Block, Content } from './types.js';

/** Numbers as a table to write. Each piece is flat and row-major, with one value for each name. */
export function numberTable(
  names: readonly string[],
  pieces: AsyncIterable<ArrayLike<number>> | Iterable<ArrayLike<number>>,
): Content {
  const step = rowsPerBlock(names.length);
  async function* blocks(): AsyncGenerator<Block> {
    let before = 0;
    for await (const piece of pieces) {
      const columns = columnsOf(piece, names.length);
      for (let start = 0; start < columns[0].length; start += step) {
        const some = columns.map((cells) => cells.subarray(start, start + step));
        yield numberedBlock(some, some[0].length, before);
        before += some[0].length;
      }
    }
  }
  return { fields: names.map((name) => ({ name, type: 'float64' })), blocks: blocks() };
}
