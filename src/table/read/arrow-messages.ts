// The library decodes whole files. This hands it one message at a time, so that a file of any size streams.

import type { Message, Version_ } from '@uwdata/flechette/dist/types/types.js';
import { decodeBlocks } from '@uwdata/flechette/src/decode/block.js';
import { decodeMessage } from '@uwdata/flechette/src/decode/message.js';
import { decodeSchema } from '@uwdata/flechette/src/decode/schema.js';
import { readInt16, readInt32, readInt64, readObject } from '@uwdata/flechette/src/util/read.js';
import { checkHeldBytes } from '../limits.js';
import type { Sliceable } from '../types.js';
import { type ByteReader, bytesAt, concatenated, rangesOf } from './byte-reader.js';

/** Places of fields in the format's flatbuffers. */
const FOOTER = { version: 4, schema: 6, dictionaries: 8, records: 10 };
const BODY_LENGTH = 10;

/** A marker and a length before each message, and a length and "ARROW1" after the footer. */
const PREFIX_BYTES = 8;
const TAIL_BYTES = 10;

export function checkBatchBytes(count: number): void {
  checkHeldBytes(count, 'a record batch of the file', 'Save it in smaller batches.');
}

/** The schema, then the other messages. */
export type Messages = AsyncGenerator<NonNullable<Message['content']>>;

export async function* streamMessages(bytes: ByteReader): Messages {
  for (;;) {
    const prefix = await bytes.peek(PREFIX_BYTES);
    if (prefix.length === 0) return;
    const headLength = PREFIX_BYTES + readInt32(prefix, 4);
    if (headLength === PREFIX_BYTES) return;
    checkBatchBytes(headLength);
    const length = headLength + readObject(await bytes.peek(headLength), PREFIX_BYTES)(BODY_LENGTH, readInt64, 0);
    checkBatchBytes(length);
    // The copy is aligned for typed arrays.
    const { content } = decodeMessage(concatenated([await bytes.take(length)]), 0);
    if (content) yield content;
  }
}

export async function* fileMessages(file: Sliceable, onRead: (fraction: number) => void): Messages {
  const tail = await bytesAt(file, file.size - TAIL_BYTES, file.size);
  if (new TextDecoder().decode(tail.subarray(4)) !== 'ARROW1') throw new Error('it has no footer');
  const get = readObject(await bytesAt(file, file.size - TAIL_BYTES - readInt32(tail, 0), file.size), 0);
  const version = get(FOOTER.version, readInt16, 0) as Version_;
  yield get(FOOTER.schema, (bytes, at) => decodeSchema(bytes, at, version));
  const blocks = [FOOTER.dictionaries, FOOTER.records].flatMap((place) => get(place, decodeBlocks, []));
  const ranges = blocks.map(({ offset, metadataLength, bodyLength }): [number, number] => [
    offset,
    offset + metadataLength + bodyLength,
  ]);
  for (const [start, end] of ranges) checkBatchBytes(end - start);
  let done = 0;
  for await (const bytes of rangesOf(file, ranges)) {
    const { content } = decodeMessage(bytes, 0);
    onRead(++done / ranges.length);
    if (content) yield content;
  }
}
