// A table is judged by its first block, so one of several small files would not be enough.
import { joinBlocks } from './blocks.js';
import { looksNumeric } from './numbers.js';
import { SAMPLE_ROWS } from './overlap.js';
import type { Block, Cell, Notation } from './types.js';
import { detectionLimitIn } from './zeros.js';

const MOST_CELLS = 2 ** 16;

/** Such blocks can share a notation. */
function hasOnlyPoints({ notation, columns }: Block): boolean {
  const hasComma = (cell: Cell): boolean =>
    typeof cell === 'string' && /\d,\d/.test(cell) && looksNumeric(detectionLimitIn(cell) ?? cell);
  return !!notation?.prefersPoints && !columns.some((cells) => Array.isArray(cells) && cells.some(hasComma));
}

/** The same rows, with the first blocks joined into one. */
export async function* withStartJoined(blocks: AsyncGenerator<Block>): AsyncGenerator<Block> {
  try {
    const start: Block[] = [];
    let other: Block | undefined;
    for (let rows = 0, cells = 0; !other && rows < SAMPLE_ROWS && cells < MOST_CELLS;) {
      const { done, value: block } = await blocks.next();
      if (done) break;
      if (hasOnlyPoints(block)) start.push(block);
      else other = block;
      rows += block.length;
      cells += block.length * block.columns.length;
    }
    if (start.length > 0) yield { ...joinBlocks(start), notation: { ...(start[0].notation as Notation) } };
    if (other) yield other;
    yield* blocks;
  } finally {
    await blocks.return(undefined);
  }
}
