// The library copies a frame's uncompressed blocks byte by byte, and those are most of a Feather file of measurements.
import { decompressBlock } from 'lz4js';

const MAGIC = 0x184d2204;
const FLAGS = { blockChecksums: 0x10, contentSize: 0x08 };
const UNCOMPRESSED = 2 ** 31;

export function unpackLz4Frame(packed: Uint8Array, into: Uint8Array): void {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error('a buffer is no LZ4 frame');
  const flags = packed[4];
  let at = flags & FLAGS.contentSize ? 15 : 7;
  let filled = 0;
  for (let word = view.getUint32(at, true); word !== 0; word = view.getUint32(at, true)) {
    const [start, size] = [at + 4, word % UNCOMPRESSED];
    at = start + size + (flags & FLAGS.blockChecksums ? 4 : 0);
    if (at > packed.length) break;
    if (word >= UNCOMPRESSED) into.set(packed.subarray(start, start + size), filled);
    filled = word >= UNCOMPRESSED ? filled + size : decompressBlock(packed, into, start, size, filled);
  }
  if (filled !== into.length) throw new Error('a buffer unpacks to the wrong length');
}
