import { CompressionType, compressionRegistry, type DataType, Message, RecordBatchReader } from 'apache-arrow';
import { decompress as unpackZstd } from 'fzstd';
import { numberedBlock, rowsPerBlock } from '../blocks.js';
import { checkColumns, checkHeldBytes } from '../limits.js';
import type { Block } from '../types.js';
import { checkListLengths } from './arrow-bounds.js';
import { arrowType, valuesOf, withoutMerging } from './arrow-values.js';
import { type ByteReader, bytesAt } from './byte-reader.js';
import { expectSound, type FileContent } from './format.js';
import type { Input } from './input.js';
import { unpackLz4Frame } from './lz4.js';
import { cellsOf } from './value-types.js';

const STREAM_MARKER = 0xff;

/** A file ends with the length of its footer and "ARROW1". Before the footer come an end marker and padding. */
const [TAIL_BYTES, MOST_PADDING] = [10, 72];

const UNLISTED = 'its footer does not list all its batches';

type ReadAt = (start: number, end: number) => Promise<Uint8Array>;

/** The library reads a stream's bytes in order. One that lacks its end marker was cut short. */
function inOrder(bytes: ByteReader): ReadAt {
  let position = 0;
  return async (start, end) => {
    await bytes.take(start - position);
    position = start;
    const some = await bytes.peek(end - start);
    expectSound(some.length === end - start, 'it ends early');
    return some;
  };
}

/** Typed arrays of any width can be laid over the result. */
function unpackAligned(packed: Uint8Array): Uint8Array {
  const bytes = unpackZstd(packed);
  return bytes.byteOffset % 8 === 0 ? bytes : bytes.slice();
}

/** A file handle, through which the library reads one batch at a time. `onMessage` sees the metadata of each. */
function handleOf(size: number, readAt: ReadAt, onMessage: (message: Message) => void) {
  let announced = 0;
  async function read(buffer: Uint8Array, offset: number, length: number, position: number) {
    checkHeldBytes(length, 'a record batch of the file', 'Save it in smaller batches.');
    const bytes = await readAt(position, position + length);
    // Metadata follow their length, which is read alone. So is the footer's, before the footer.
    const isFooter = position + length === size - TAIL_BYTES;
    const isMetadata = length > 0 && length === announced;
    if (isMetadata) checkListLengths(bytes, isFooter);
    if (isMetadata && !isFooter) onMessage(Message.decode(bytes));
    const word = length === 4 ? new DataView(bytes.buffer, bytes.byteOffset).getInt32(0, true) : 0;
    // A marker of -1 comes before a length. At any other negative number the library would go round in circles.
    expectSound(word >= 0 || (word === -1 && announced !== -1), 'a message has a negative length');
    announced = word;
    buffer.set(bytes, offset);
    return { bytesRead: length, buffer };
  }
  return { fd: 0, stat: async () => ({ size }), read, close: async () => {} };
}

/** A footer that lists too few batches would lose rows without a sign. */
async function checkFooter(file: Blob, { footer }: { footer: RecordBatchReader['footer'] }): Promise<void> {
  const tail = await bytesAt(file, file.size - TAIL_BYTES, file.size);
  const footerBytes = new DataView(tail.buffer).getInt32(0, true);
  expectSound(!!footer && footer.numRecordBatches >= 0 && footer.numRecordBatches < footerBytes, 'its footer is wrong');
  const blocks = [...footer.recordBatches(), ...footer.dictionaryBatches()].sort((a, b) => a.offset - b.offset);
  // Most writers put the schema before the batches. Where it has no length, it is no longer than its copy in the footer.
  const [marker, length] = new Int32Array((await bytesAt(file, 8, 16)).buffer);
  let end = marker === -1 ? 16 + length : footerBytes;
  if (blocks.length === 0 && marker === -1 && length > 0) {
    const metadata = await bytesAt(file, 16, end);
    checkListLengths(metadata, false);
    expectSound(Message.decode(metadata).isSchema(), UNLISTED);
  }
  for (const { offset, metaDataLength, bodyLength } of [
    ...blocks,
    { offset: file.size - TAIL_BYTES - footerBytes, metaDataLength: 0, bodyLength: 0 },
  ]) {
    expectSound(offset <= end + MOST_PADDING, UNLISTED);
    end = offset + metaDataLength + bodyLength;
  }
}

/** The library makes as many buffers for a column of string views as its batch states, which may be billions. */
function checkBufferCounts(batch: { buffers: unknown[]; variadicBufferCounts: number[] }): void {
  const fits = (count: number): boolean => count <= batch.buffers.length;
  expectSound(batch.variadicBufferCounts.every(fits), 'a column has more buffers than its batch');
}

/** A batch states a length for each column, and for each of their members. */
const nodesIn = (type: DataType): number =>
  'dictionary' in type ? 1 : (type.children ?? []).reduce((sum, child) => sum + nodesIn(child.type), 1);

/** Reads Arrow's file format, which is Feather version 2, and its stream format. */
export async function readArrow(input: Input): Promise<FileContent> {
  // The registry is shared with the application, whose own codecs may also compress.
  for (const [codec, decode] of [
    [CompressionType.LZ4_FRAME, unpackLz4Frame],
    [CompressionType.ZSTD, unpackAligned],
  ] as const)
    compressionRegistry.set(codec, { ...compressionRegistry.get(codec), decode });
  const file = (await input.peek(1))[0] === STREAM_MARKER ? undefined : await input.seekable();
  if (file)
    expectSound(
      new TextDecoder().decode(await bytesAt(file, file.size - 6, file.size)) === 'ARROW1',
      'it has no footer',
    );
  const readAt: ReadAt = file ? (start, end) => bytesAt(file, start, end) : inOrder(input.bytes);
  let messages = 0;
  let lengths: number[] | undefined;
  const handle = handleOf(file?.size ?? Number.MAX_SAFE_INTEGER, readAt, (message) => {
    const isExpected = message.isRecordBatch() || message.isDictionaryBatch() || (!file && messages === 0);
    expectSound(isExpected, 'a message is of the wrong kind');
    messages++;
    if (message.isRecordBatch()) checkBufferCounts(message.header());
    if (message.isDictionaryBatch()) checkBufferCounts(message.header().data);
    if (message.isRecordBatch()) lengths = message.header().nodes.map(({ length }) => length);
  });
  const reader = await (await RecordBatchReader.from(handle as never as AsyncIterable<Uint8Array>)).open();
  if (file) await checkFooter(file, reader);
  const { fields } = withoutMerging(reader.schema);
  checkColumns(fields.length);
  const types = fields.map(({ type }) => arrowType(type));
  const batches = reader.numRecordBatches;

  async function* blocks(): AsyncGenerator<Block> {
    let [before, done] = [0, 0];
    for await (const { numRows, data } of reader) {
      // For a table with no batches the library makes up an empty one.
      if (!lengths) break;
      // The library pads a column that is shorter than its batch, and cuts one that is longer.
      let node = 0;
      for (const { type } of fields) {
        expectSound(lengths[node] === numRows, 'a column is not as long as its batch');
        node += nodesIn(type);
      }
      expectSound(node === lengths.length, 'it has data that belong to no column');
      done++;
      if (file) input.reached(done / batches);
      for (let start = 0; start < numRows;) {
        const length = Math.min(rowsPerBlock(fields.length), numRows - start);
        yield numberedBlock(
          types.map((type, i) => cellsOf(type, valuesOf(data.children[i], start, start + length))),
          length,
          before,
        );
        start += length;
        before += length;
      }
    }
    // The last bytes that were read are those of the end marker.
    expectSound(file ? done === batches : (await input.peek(5)).length === 4, 'it goes on after its last batch');
  }
  return { fields: fields.map(({ name }, i) => ({ ...types[i].field, name: name ?? '' })), blocks: blocks() };
}
