// Columns are laid out here, as the library's builders compile code at run time, which a page's policy may forbid.
import * as arrow from 'apache-arrow';
import { withoutMerging } from '../read/arrow-values.js';
import type { Cell, Cells, Content, Field, OutputFormat } from '../types.js';
import { ARRAY_TYPES, storedGroups, textBuffers } from './groups.js';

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

export async function* arrowBytes(content: Content, format: OutputFormat): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { fields } = content;
  const nullable = fields.map((field) => new arrow.Field(field.name, typeOf(field), true));
  const schema = withoutMerging(new arrow.Schema(nullable));
  // The library's own queue would have to be awaited for each piece.
  const written: Uint8Array<ArrayBuffer>[] = [];
  const sink = Object.assign(new arrow.AsyncByteQueue(), { write: written.push.bind(written) });
  const writer = new (format === 'arrow' ? arrow.RecordBatchFileWriter : arrow.RecordBatchStreamWriter)();
  writer.reset(sink, schema);
  for await (const columns of storedGroups(content, GROUP_ROWS)) {
    const children = columns.map((cells, i) => dataOf(cells, fields[i]));
    const type = new arrow.Struct(schema.fields);
    writer.write(new arrow.RecordBatch(schema, arrow.makeData({ type, length: columns[0].length, children })));
    yield* written.splice(0);
  }
  writer.finish();
  yield* written;
}
