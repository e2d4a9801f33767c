import { withLookahead } from '../lookahead.js';
import type { Bytes } from '../types.js';

const CHUNK_BYTES = 2 ** 20;

export async function bytesAt(file: Blob, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  if (!(start >= 0 && start <= end && end <= file.size)) throw new Error('a part of it lies beyond its end');
  return new Uint8Array(await file.slice(start, end).arrayBuffer());
}

/** Each chunk is read while the one before it is in use. */
export function chunksOf(file: Blob): AsyncGenerator<Uint8Array> {
  let end = 0;
  return withLookahead(async () => {
    const start = end;
    end = Math.min(file.size, start + CHUNK_BYTES);
    return start < end ? bytesAt(file, start, end) : undefined;
  }, 1);
}

export function concatenated(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    all.set(chunk, at);
    at += chunk.length;
  }
  return all;
}

/** Hands out a stream of bytes in the lengths that are asked for. */
export class ByteReader {
  private readonly chunks: AsyncIterator<Uint8Array>;
  private held: Uint8Array = new Uint8Array();

  constructor(bytes: Bytes) {
    this.chunks = bytes[Symbol.asyncIterator]();
  }

  /** Fewer only at the end. */
  async peek(length: number): Promise<Uint8Array> {
    const pieces = this.held.length > 0 ? [this.held] : [];
    for (let have = this.held.length; have < length;) {
      const { done, value: chunk } = await this.chunks.next();
      if (done) break;
      pieces.push(chunk);
      have += chunk.length;
    }
    this.held = pieces.length === 1 ? pieces[0] : concatenated(pieces);
    return this.held.subarray(0, length);
  }

  /** Fewer only at the end. */
  async takeUpTo(length: number): Promise<Uint8Array> {
    const bytes = await this.peek(length);
    this.held = this.held.subarray(bytes.length);
    return bytes;
  }

  async take(length: number): Promise<Uint8Array> {
    const bytes = await this.takeUpTo(length);
    if (bytes.length !== length) throw new Error('it ends early');
    return bytes;
  }

  async *rest(): AsyncGenerator<Uint8Array> {
    while ((await this.peek(1)).length > 0) yield await this.take(this.held.length);
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }
}
