// A table is judged by its first block, so a small batch, or one of several small files, would not be enough.
import { joinBlocks } from './blocks.js';
import { looksNumeric } from './numbers.js';
import { SAMPLE_ROWS } from './overlap.js';
import type { Block, Cell, Content } from './types.js';
import { detectionLimitIn } from './zeros.js';

const MOST_CELLS = 2 ** 16;

/** Such blocks can share a notation. */
export function hasOnlyPoints({ notation, columns }: Block): boolean {
  const hasComma = (cell: Cell): boolean =>
    typeof cell === 'string' && /\d,\d/.test(cell) && looksNumeric(detectionLimitIn(cell) ?? cell);
  return !!notation?.prefersPoints && !columns.some((cells) => Array.isArray(cells) && cells.some(hasComma));
}

/** The same rows, with the first blocks joined into one. */
export async function* withStartJoined(
  blocks: Content['blocks'],
  mayJoin: (block: Block) => boolean = () => true,
): AsyncGenerator<Block> {
  const start: Block[] = [];
  let [rows, cells, isJoining] = [0, 0, true];
  function* joined(): Generator<Block> {
    isJoining = false;
    const notation = start[0]?.notation;
    if (start.length > 0) yield { ...joinBlocks(start.splice(0)), notation: notation && { ...notation } };
  }
  for await (const block of blocks) {
    if (isJoining && mayJoin(block)) {
      start.push(block);
      rows += block.length;
      cells += block.length * block.columns.length;
      if (rows >= SAMPLE_ROWS || cells >= MOST_CELLS) yield* joined();
    } else yield* [...joined(), block];
  }
  yield* joined();
}
