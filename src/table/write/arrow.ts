// Columns are laid out here, as the library's builders compile code at run time, which a page's policy may forbid.
import * as arrow from 'apache-arrow';
import { withoutMerging } from '../read/arrow-values.js';
import type { Cell, Cells, Content, Field } from '../types.js';
import { ARRAY_TYPES, storedGroups, textBuffers } from './groups.js';
import { distinctNames } from './names.js';

const GROUP_ROWS = 2 ** 13;

const TYPES = {
  text: arrow.Utf8,
  boolean: arrow.Bool,
  int32: arrow.Int32,
  int64: arrow.Int64,
  uint64: arrow.Uint64,
  float32: arrow.Float32,
  float64: arrow.Float64,
  date: arrow.DateDay,
  timestamp: arrow.TimestampMillisecond,
};

function typeOf({ type, clock }: Field): arrow.DataType {
  return clock ? new arrow.Timestamp(clock.digits / 3, clock.zone) : new TYPES[type]();
}

function valueBuffers(cells: Cell[], { type }: Field): object {
  if (type === 'text') return textBuffers(cells);
  if (type === 'boolean') return { data: arrow.util.packBools(cells) };
  const data = new ARRAY_TYPES[type](cells.length);
  for (let row = 0; row < cells.length; row++) if (cells[row] !== null) data[row] = cells[row] as never;
  return { data };
}

function dataOf(cells: Cells, field: Field): arrow.Data {
  const common = { type: typeOf(field), length: cells.length };
  if (!Array.isArray(cells)) return arrow.makeData({ ...common, data: cells } as never);
  const nullBitmap = cells.includes(null) ? arrow.util.packBools(cells.map((cell) => cell !== null)) : undefined;
  return arrow.makeData({ ...common, nullBitmap, ...valueBuffers(cells, field) } as never);
}

/** The library's queue, with what has been written kept where it can be taken at once. */
class Pieces extends arrow.AsyncByteQueue {
  readonly written: Uint8Array<ArrayBuffer>[] = [];

  override write(bytes: Uint8Array): void {
    this.written.push(bytes as Uint8Array<ArrayBuffer>);
  }
}

export async function* arrowBytes(content: Content, asFile: boolean): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const fields = structuredClone(content.fields.map(({ name, type, clock }) => ({ name, type, clock })));
  const named = distinctNames(fields).map((name, i) => new arrow.Field(name, typeOf(fields[i]), true));
  const schema = withoutMerging(new arrow.Schema(named));
  const sink = new Pieces();
  const writer = (asFile ? new arrow.RecordBatchFileWriter() : new arrow.RecordBatchStreamWriter()).reset(sink, schema);
  for await (const columns of storedGroups(content, GROUP_ROWS)) {
    const children = columns.map((cells, i) => dataOf(cells, fields[i]));
    const type = new arrow.Struct(schema.fields);
    writer.write(new arrow.RecordBatch(schema, arrow.makeData({ type, length: columns[0].length, children })));
    yield* sink.written.splice(0);
  }
  writer.finish();
  yield* sink.written;
}
