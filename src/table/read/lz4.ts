import { decompressBlock } from 'lz4js';
import { checkHeldBytes } from '../limits.js';
import { expectSound } from './format.js';

const FRAME_MAGIC = 0x184d2204;
const [HAS_CONTENT_SIZE, HAS_BLOCK_CHECKSUMS] = [8, 16];

/** A byte of LZ4 unpacks to at most so many. */
const MOST_GROWTH = 255;

/**
 * lz4js 0.2.0 looks for a block's checksum before the block and not after it, and so misreads every file of polars. This finds
 * the blocks for it, and can go when a library that runs in browsers reads such frames.
 */
export function unpackLz4Frame(frame: Uint8Array): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  expectSound(view.getUint32(0, true) === FRAME_MAGIC, 'a buffer is not LZ4');
  const [flags, mostPerBlock] = [frame[4], 2 ** (8 + 2 * ((frame[5] >> 4) & 7))];
  const blocks: { start: number; size: number; isPacked: boolean }[] = [];
  for (let at = flags & HAS_CONTENT_SIZE ? 15 : 7; view.getUint32(at, true) !== 0;) {
    const word = view.getInt32(at, true);
    const size = word & 0x7fffffff;
    blocks.push({ start: at + 4, size, isPacked: word > 0 });
    at += 4 + size + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  const room = Math.min(blocks.length * mostPerBlock, MOST_GROWTH * frame.length);
  checkHeldBytes(room, 'a record batch of the file', 'Save it in smaller batches.');
  const bytes = new Uint8Array(room);
  let length = 0;
  for (const { start, size, isPacked } of blocks) {
    if (!isPacked) bytes.set(frame.subarray(start, start + size), length);
    length = isPacked ? decompressBlock(frame, bytes, start, size, length) : length + size;
  }
  return bytes.subarray(0, length);
}
