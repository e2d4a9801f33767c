// DecompressionStream refuses a file of several members, as bgzip and `cat a.gz b.gz` make them.
import { Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2, zlibInflateReset } from 'pako';
import type { Bytes } from '../types.js';
import { expectSound } from './format.js';

/** zlib's code for gzip with the largest window. */
const GZIP_WINDOW_BITS = 16 + 15;

const PIECE_BYTES = 2 ** 18;

export async function* gunzip(packed: Bytes): Bytes {
  const stream = new ZStream();
  let status = zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  for await (const input of packed) {
    Object.assign(stream, { input, next_in: 0, avail_in: input.length });
    // A member ends with a checksum, so all its output has come before its last byte is taken.
    while (stream.avail_in > 0) {
      if (status === Z_STREAM_END) zlibInflateReset(stream);
      if (stream.avail_out === 0)
        Object.assign(stream, { output: new Uint8Array(PIECE_BYTES), next_out: 0, avail_out: PIECE_BYTES });
      const start = stream.next_out;
      status = zlibInflate(stream, Z_NO_FLUSH);
      expectSound(status === Z_OK || status === Z_STREAM_END, stream.msg);
      if (stream.next_out > start) yield stream.output.subarray(start, stream.next_out);
    }
  }
  expectSound(status === Z_STREAM_END, 'it ends early');
}
