import { checkHeldBytes } from '../limits.js';
import type { Bytes, TableSource } from '../types.js';
import { ByteReader, chunksOf } from './byte-reader.js';

const NO_SOURCE = 'openTable needs a Blob, a File, bytes or a stream of bytes. For text, pass new Blob([text]).';

/** Not every browser's streams can be iterated. */
async function* chunksFrom(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** A table's bytes, in order or by position. */
export class Input {
  bytes: ByteReader;
  packed = false;
  readonly closed = Promise.withResolvers<void>();
  private readonly original: ByteReader;
  private readonly file: Blob | undefined;
  private consumed = 0;

  constructor(source: TableSource, signal: AbortSignal | undefined) {
    const given = source instanceof ArrayBuffer || ArrayBuffer.isView(source) ? new Blob([source as BlobPart]) : source;
    if (!['size', 'getReader', Symbol.asyncIterator].some((key) => key in Object(given)))
      throw new TypeError(NO_SOURCE);
    this.file = 'size' in given ? given : undefined;
    const chunks = 'size' in given ? chunksOf(given) : 'getReader' in given ? chunksFrom(given) : given;
    this.original = new ByteReader(this.counting(chunks, signal));
    this.bytes = this.original;
  }

  /** Of the source, so far. Undefined for a stream. */
  get fraction(): number | undefined {
    return this.file && this.consumed / this.file.size;
  }

  /** For a reader that goes by position. */
  reached(fraction: number): void {
    this.consumed = fraction * (this.file?.size ?? 0);
  }

  unpack(gunzip: (bytes: Bytes) => Bytes): void {
    this.bytes = new ByteReader(gunzip(this.bytes.rest()));
    this.packed = true;
  }

  /** For formats that have their index at the end. A stream is held in memory. */
  async seekable(): Promise<Blob> {
    if (this.file && !this.packed) return this.file;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of this.bytes.rest()) {
      size += chunk.length;
      checkHeldBytes(size, 'piped or gzipped, this format is held whole, and its size', 'Give it as a plain file.');
      chunks.push(chunk);
    }
    return new Blob(chunks as BlobPart[]);
  }

  /** It does not wait, as a source may be waiting for bytes that never come. */
  close(): void {
    for (const reader of [this.bytes, this.original]) reader.close().catch(() => {});
    this.closed.resolve();
  }

  private async *counting(chunks: Bytes, signal: AbortSignal | undefined): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      signal?.throwIfAborted();
      this.consumed += chunk.length;
      yield chunk;
    }
  }
}
