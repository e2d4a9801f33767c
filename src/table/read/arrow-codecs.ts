import { CompressionType, compressionRegistry, type Message, type MessageHeader } from 'apache-arrow';
import { decompress as unpackZstd } from 'fzstd';
import { checkHeldBytes } from '../limits.js';
import { refuseUnloaded } from './format.js';

export type Batch = ReturnType<Message<MessageHeader.RecordBatch>['header']>;

const LZ4_REMEDY = "Serve lz4.wasm of compress-utils beside the bundle, and allow it in the page's connect-src.";

/** Typed arrays of any width can be laid over the result. */
const aligned = (bytes: Uint8Array): Uint8Array => (bytes.byteOffset % 8 === 0 ? bytes : bytes.slice());

/** LZ4's WebAssembly is a file of its own, so it is loaded only for a batch that needs it. */
async function loadLz4(): Promise<typeof aligned> {
  const { preload, decompressSync } = await import('compress-utils/lz4/decompress');
  await preload();
  return decompressSync;
}

export async function prepareToUnpack({ compression, buffers }: Batch, body: Uint8Array): Promise<void> {
  if (!compression) return;
  // A compressed buffer starts with its unpacked length.
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const total = buffers.reduce(
    (sum, { offset, length }) => sum + (length && Number(view.getBigInt64(offset, true))),
    0,
  );
  checkHeldBytes(total, 'a record batch of the file', 'Save it in smaller batches.');
  const decode =
    compression.type === CompressionType.LZ4_FRAME
      ? await loadLz4().catch((error) => refuseUnloaded(error, LZ4_REMEDY))
      : (packed: Uint8Array) => aligned(unpackZstd(packed));
  // The registry is shared with the application, whose own codecs may also compress.
  compressionRegistry.set(compression.type, { ...compressionRegistry.get(compression.type), decode });
}
