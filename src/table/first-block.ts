// A table is judged by its first block, so one of several small files would not be enough.
import { joinBlocks } from './blocks.js';
import { looksNumeric } from './numbers.js';
import { SAMPLE_ROWS } from './overlap.js';
import type { Block, Cell, Notation } from './types.js';

const MOST_CELLS = 2 ** 16;

/** Such blocks can share a notation. */
function hasOnlyPoints({ notation, columns }: Block): boolean {
  const hasComma = (cell: Cell): boolean =>
    typeof cell === 'string' && /\d,\d/.test(cell) && looksNumeric(cell.replace(/^\s*[<≤]=?/, ''));
  return !!notation?.prefersPoints && !columns.some((cells) => Array.isArray(cells) && cells.some(hasComma));
}

/** The same rows, with the first blocks joined into one. */
export async function* withStartJoined(blocks: AsyncGenerator<Block>): AsyncGenerator<Block> {
  const start: Block[] = [];
  const joined = (): Block => ({ ...joinBlocks(start), notation: { ...(start[0].notation as Notation) } });
  let [rows, isJoining] = [0, true];
  for await (const block of blocks) {
    const isJoined: boolean = isJoining && hasOnlyPoints(block);
    if (isJoined) start.push(block);
    rows += block.length;
    const goesOn: boolean = isJoined && rows < SAMPLE_ROWS && rows * block.columns.length < MOST_CELLS;
    if (isJoining && !goesOn && start.length > 0) yield joined();
    if (!isJoined) yield block;
    isJoining = goesOn;
  }
  if (isJoining && start.length > 0) yield joined();
}
