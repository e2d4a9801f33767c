// The library encodes whole tables. Each group is encoded as one, and its record batch is cut out, so that a file of any size streams.

import type { Block } from '@uwdata/flechette/dist/types/types.js';
import { decodeMessage } from '@uwdata/flechette/src/decode/message.js';
import { Builder } from '@uwdata/flechette/src/encode/builder.js';
import { writeFooter } from '@uwdata/flechette/src/encode/footer.js';
import { MemorySink } from '@uwdata/flechette/src/encode/sink.js';
import * as arrow from '@uwdata/flechette/src/index.js';
import { readInt32 } from '@uwdata/flechette/src/util/read.js';
import { PackedText } from '../packed-text.js';
import { joinColumns, type Stored } from '../stored.js';
import type { Content, Field } from '../types.js';
import { storedGroups } from './groups.js';
import { distinctNames } from './names.js';

const GROUP_ROWS = 2 ** 13;
const GROUP_CELLS = 2 ** 21;

const MAGIC = 'ARROW1\0\0';

/** The length of the marker that ends a stream, and of the prefix of a message. */
const MARKER_BYTES = 8;

type Bytes = Uint8Array<ArrayBuffer>;

function typeOf({ type, clock }: Field): arrow.DataType {
  if (clock) return arrow.timestamp((clock.digits / 3) as 1 | 2 | 3, clock.zone);
  const makers = { ...arrow, text: arrow.utf8, boolean: arrow.bool, date: arrow.dateDay };
  return makers[type]();
}

function textColumn(cells: PackedText): arrow.Column<unknown> {
  const { pool, ends, length } = PackedText.joined([cells], 0);
  const offsets = new Int32Array(length + 1);
  offsets.set(ends, 1);
  const type = arrow.utf8();
  const Utf8Batch = arrow.batchType(type) as typeof arrow.Batch;
  return new arrow.Column([
    new Utf8Batch({ length, type, nullCount: 0, validity: new Uint8Array(), offsets, values: pool.bytes }),
  ]);
}

function columnOf(cells: Stored, field: Field): arrow.Column<unknown> {
  if (cells instanceof PackedText) return textColumn(cells);
  if (ArrayBuffer.isView(cells))
    return arrow.columnFromArray(cells as unknown as Float64Array, undefined, { useBigInt: true });
  // As bare integers, which the library does not scale. Only the first schema is written.
  const type = field.type === 'date' ? arrow.int32() : field.clock ? arrow.int64() : typeOf(field);
  return arrow.columnFromArray(cells as unknown[], type, { useBigInt: true });
}

function streamOf(names: string[], columns: arrow.Column<unknown>[]): { schema: Bytes; batch: Bytes; end: Bytes } {
  const table = arrow.tableFromColumns(names.map((name, i): [string, arrow.Column<unknown>] => [name, columns[i]]));
  const bytes = arrow.tableToIPC(table, { format: 'stream' }) as Bytes;
  const { index } = decodeMessage(bytes, 0);
  return {
    schema: bytes.subarray(0, index),
    batch: bytes.subarray(index, -MARKER_BYTES),
    end: bytes.subarray(-MARKER_BYTES),
  };
}

export async function* arrowBytes(content: Content, asFile: boolean): AsyncGenerator<Bytes> {
  const { fields } = content;
  const names = distinctNames(fields);
  const { schema, end } = streamOf(
    names,
    fields.map((field) => new arrow.Column([], typeOf(field))),
  );
  if (asFile) yield new TextEncoder().encode(MAGIC);
  yield schema;
  const blocks: Block[] = [];
  let offset = MAGIC.length + schema.length;
  for await (const group of storedGroups(content, GROUP_ROWS, GROUP_CELLS)) {
    const { batch } = streamOf(
      names,
      group.map((pieces, i) => columnOf(joinColumns(pieces), fields[i])),
    );
    const metadataLength = MARKER_BYTES + readInt32(batch, 4);
    blocks.push({ offset, metadataLength, bodyLength: batch.length - metadataLength });
    offset += batch.length;
    yield batch;
  }
  yield end;
  if (!asFile) return;
  const sink = new MemorySink();
  writeFooter(new Builder(sink), arrow.tableFromIPC(schema).schema, [], blocks, null);
  yield sink.finish() as Bytes;
}
