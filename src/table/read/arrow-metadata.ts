// apache-arrow 21 trusts the lengths of the lists in metadata, so one wrong byte can make it fill the memory. These calls are
// therefore tried first in a thread that can be ended, which can go when the library verifies what it reads.
import { ByteStream, type Message, MessageReader, RecordBatchReader } from 'apache-arrow';
import { expectSound } from './format.js';

const SIGNATURE_BYTES = 6;

/** Fails if the library does not finish with the bytes. */
export type Trial = (bytes: Uint8Array, kind: 'message' | 'footer') => Promise<void>;

/** `head` is a message without its body. */
export function messageIn(head: Uint8Array): Message {
  const stream = new ByteStream(head);
  const message = new MessageReader(stream).readMessage();
  expectSound(message !== null && !stream.read(1)?.length, 'a message has the wrong length');
  message.header();
  return message;
}

/** `tail` is a file from its footer on. The library gives footers only of whole files, so it is shown one that is otherwise blank. */
export async function footerIn(tail: Uint8Array) {
  const size = Number.MAX_SAFE_INTEGER;
  async function read(buffer: Uint8Array, offset: number, length: number, position: number) {
    const start = position === 0 ? -SIGNATURE_BYTES : position - size;
    if (-start <= tail.length) buffer.set(tail.subarray(start).subarray(0, length), offset);
    return { bytesRead: length, buffer };
  }
  const handle = { fd: 0, stat: async () => ({ size }), read, close: async () => {} };
  const { footer } = await (await RecordBatchReader.from(handle as never as AsyncIterable<Uint8Array>)).open();
  expectSound(footer !== null, 'it has no footer');
  return { schema: footer.schema, dictionaries: [...footer.dictionaryBatches()], batches: [...footer.recordBatches()] };
}
