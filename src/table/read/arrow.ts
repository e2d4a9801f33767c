import { type DataType, type Message, RecordBatchReader } from 'apache-arrow';
import { numberedBlock, rowsPerBlock } from '../blocks.js';
import { checkColumns } from '../limits.js';
import { withLookahead } from '../lookahead.js';
import type { Block, OpenOptions } from '../types.js';
import { type Batch, prepareToUnpack } from './arrow-codecs.js';
import { openMessages } from './arrow-messages.js';
import { arrowType, shorten, valuesOf, withoutMerging } from './arrow-values.js';
import { asSamples } from './columnar.js';
import { decoderFor } from './decoder.js';
import { expectSound, type FileContent, type Note } from './format.js';
import type { Input } from './input.js';
import { cellsOf } from './value-types.js';

/** A batch states a length for each column, and for each of their members. */
const nodesIn = (type: DataType): number =>
  'dictionary' in type ? 1 : (type.children ?? []).reduce((sum, child) => sum + nodesIn(child.type), 1);

/** A union's values are left to the library, which then needs its dictionaries whole. */
const hasUnion = (type: DataType): boolean => 'mode' in type || !!type.children?.some((child) => hasUnion(child.type));

function checkedBatch(message: Message, types: DataType[]): Batch {
  expectSound(message.isRecordBatch() || message.isDictionaryBatch(), 'a message is of the wrong kind');
  const batch = message.isRecordBatch() ? message.header() : message.header().data;
  // The library makes as many buffers for a column of string views as its batch states, which may be billions.
  const fits = (count: number): boolean => count <= batch.buffers.length;
  expectSound(batch.variadicBufferCounts.every(fits), 'a column has more buffers than its batch');
  if (!message.isRecordBatch()) return batch;
  // It also pads a column that is shorter than its batch, and cuts one that is longer.
  let node = 0;
  for (const type of types) {
    expectSound(batch.nodes[node]?.length === batch.length, 'a column is not as long as its batch');
    node += nodesIn(type);
  }
  expectSound(node === batch.nodes.length, 'it has data that belong to no column');
  return batch;
}

/** Reads Arrow's file format, which is Feather version 2, and its stream format. */
export async function read(input: Input, options: OpenOptions, note: Note): Promise<FileContent> {
  const tryInThread = decoderFor(input, 'Arrow', async (_: unknown) => {});
  // A view would take all of its buffer to the thread.
  const source = await openMessages(input, (bytes, kind) => tryInThread([new Uint8Array(bytes), kind], bytes.length));
  const { fields } = withoutMerging(source.schema);
  checkColumns(fields.length);
  const dataTypes = fields.map(({ type }) => type);
  const types = dataTypes.map(arrowType);

  const mayShorten = !dataTypes.some(hasUnion);
  let reader: RecordBatchReader | undefined;
  async function* checkedBytes(): AsyncGenerator<Uint8Array> {
    for await (const { message, bytes } of withLookahead(async () => (await source.messages.next()).value, 1)) {
      await prepareToUnpack(checkedBatch(message, dataTypes), bytes[1]);
      const header = mayShorten && message.isDictionaryBatch() ? message.header() : undefined;
      if (header?.isDelta && reader?.dictionaries.has(header.id)) shorten(reader.dictionaries, header.id);
      yield* bytes;
    }
  }
  async function* blocks(): AsyncGenerator<Block> {
    reader = await RecordBatchReader.from(checkedBytes());
    const step = rowsPerBlock(fields.length);
    let before = 0;
    for await (const { numRows, data } of reader.reset(source.schema))
      for (let start = 0; start < numRows; start += step) {
        const end = Math.min(start + step, numRows);
        const columns = types.map((type, i) => cellsOf(type, valuesOf(data.children[i], start, end)));
        yield numberedBlock(columns, end - start, before);
        before += end - start;
      }
  }
  const named = fields.map(({ name }, i) => ({ ...types[i].field, name: name ?? '' }));
  return asSamples({ fields: named, blocks: blocks() }, source.schema.metadata.get('pandas'), options, note);
}
