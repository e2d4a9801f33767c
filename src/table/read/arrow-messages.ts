// Fetches a file or a stream for the library, one whole message at a time.
import type { Message, Schema } from 'apache-arrow';
import { checkHeldBytes } from '../limits.js';
import { footerIn, messageIn, type Trial } from './arrow-metadata.js';
import { ByteReader, bytesAt, chunksOf } from './byte-reader.js';
import { expectSound } from './format.js';
import type { Input } from './input.js';

/** A marker and a length come before a stream's message. A file starts with "ARROW1", and ends with its footer's length and that. */
const [MARKER, PREFIX_BYTES, START_BYTES, END_BYTES] = [0xff, 8, 8, 10];

/** Between the parts of a file there may be padding, and an end marker. */
const MOST_PADDING = 72;
const UNLISTED = 'its footer does not list all its batches';

type Fetched = { message: Message; bytes: Uint8Array[] };
export type Messages = { schema: Schema; messages: AsyncGenerator<Fetched> };

const int32At = (bytes: Uint8Array, at: number) => new DataView(bytes.buffer).getInt32(bytes.byteOffset + at, true);

function take(reader: ByteReader, length: number): Promise<Uint8Array> {
  checkHeldBytes(length, 'a record batch of the file', 'Save it in smaller batches.');
  return reader.take(length);
}

async function takeMessage(reader: ByteReader, headLength: number, trial: Trial): Promise<Fetched> {
  const head = await take(reader, headLength);
  await trial(head, 'message');
  const message = messageIn(head);
  return { message, bytes: [head, await take(reader, message.bodyLength)] };
}

/** Undefined at the end marker. */
async function nextMessage(reader: ByteReader, trial: Trial): Promise<Fetched | undefined> {
  const prefix = await reader.peek(PREFIX_BYTES);
  expectSound(prefix.length === PREFIX_BYTES, 'it ends early');
  return int32At(prefix, 4) === 0 ? undefined : takeMessage(reader, PREFIX_BYTES + int32At(prefix, 4), trial);
}

async function openStream({ bytes }: Input, trial: Trial): Promise<Messages> {
  const first = (await nextMessage(bytes, trial))?.message;
  expectSound(first?.isSchema() === true, 'it has no schema');
  async function* messages(): AsyncGenerator<Fetched> {
    for (let next = await nextMessage(bytes, trial); next; next = await nextMessage(bytes, trial)) yield next;
    expectSound((await bytes.peek(PREFIX_BYTES + 1)).length === PREFIX_BYTES, 'it goes on after its last batch');
  }
  return { schema: first.header() as Schema, messages: messages() };
}

async function openFile(input: Input, trial: Trial): Promise<Messages> {
  const file = await input.seekable();
  const readerAt = (start: number, length: number) => new ByteReader(chunksOf(file.slice(start, start + length)));
  const end = await bytesAt(file, file.size - END_BYTES, file.size);
  expectSound(new TextDecoder().decode(end).endsWith('ARROW1'), 'it has no footer');
  const tailLength = int32At(end, 0) + END_BYTES;
  const tail = await take(readerAt(file.size - tailLength, tailLength), tailLength);
  await trial(tail, 'footer');
  const { schema, dictionaries, batches } = await footerIn(tail);
  const blocks = [...dictionaries, ...batches];

  // Before the first block there is at most a schema, which is no longer than its copy in the footer.
  let reached = tailLength;
  for (const { offset, metaDataLength, bodyLength } of blocks.toSorted((a, b) => a.offset - b.offset)) {
    expectSound(offset <= reached + MOST_PADDING, UNLISTED);
    reached = offset + metaDataLength + bodyLength;
  }
  expectSound(file.size - tailLength <= reached + MOST_PADDING, UNLISTED);
  // A small batch would fit in the place of that schema, which not all writers make a message of.
  const top = readerAt(START_BYTES, file.size);
  if (blocks.length === 0 && (await top.peek(1))[0] === MARKER)
    expectSound((await nextMessage(top, trial))?.message.isSchema() !== false, UNLISTED);

  async function* messages(): AsyncGenerator<Fetched> {
    for (const [i, { offset, metaDataLength, bodyLength }] of blocks.entries()) {
      const next = await takeMessage(readerAt(offset, metaDataLength + bodyLength), metaDataLength, trial);
      expectSound(i < dictionaries.length || next.message.isRecordBatch(), 'a message is of the wrong kind');
      input.reached((i + 1) / blocks.length);
      yield next;
    }
  }
  return { schema, messages: messages() };
}

export async function openMessages(input: Input, trial: Trial): Promise<Messages> {
  return (await input.bytes.peek(1))[0] === MARKER ? openStream(input, trial) : openFile(input, trial);
}
