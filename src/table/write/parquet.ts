import { ByteWriter, type ColumnSource, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Cell, Cells, CellType, Content, Field } from '../types.js';
import { storedGroups, textBuffers } from './groups.js';

const GROUP_ROWS = 2 ** 15;
const JUDGED_CELLS = 256;

const UNITS = { 3: 'MILLIS', 6: 'MICROS', 9: 'NANOS' } as const;

const ELEMENTS: Record<CellType, Omit<SchemaElement, 'name'>> = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  boolean: { type: 'BOOLEAN' },
  int32: { type: 'INT32' },
  int64: { type: 'INT64' },
  uint64: { type: 'INT64', converted_type: 'UINT_64' },
  float32: { type: 'FLOAT' },
  float64: { type: 'DOUBLE' },
  date: { type: 'INT32', converted_type: 'DATE' },
  timestamp: { type: 'INT64' },
};

function elementOf({ name, type, clock }: Field): SchemaElement {
  const element: SchemaElement = { name, repetition_type: 'OPTIONAL', ...ELEMENTS[type] };
  if (clock)
    element.logical_type = { type: 'TIMESTAMP', unit: UNITS[clock.digits], isAdjustedToUTC: Boolean(clock.zone) };
  return element;
}

/** Such values gain little from a dictionary or from Snappy, and are written several times faster without. */
function seldomRepeats(cells: Cells): boolean {
  const count = Math.min(cells.length, JUDGED_CELLS);
  const sample = Array.from({ length: count }, (_, i) => cells[Math.floor((i * cells.length) / count)]);
  return new Set(sample).size > 0.9 * count;
}

/** The library would allocate a buffer for each text. These are views of one. */
function encoded(cells: Cell[]): (Uint8Array | null)[] {
  const { data, valueOffsets } = textBuffers(cells);
  const { buffer } = data;
  return cells.map((cell, row) =>
    cell === null ? null : new Uint8Array(buffer, valueOffsets[row], valueOffsets[row + 1] - valueOffsets[row]),
  );
}

function columnSource(cells: Cells, { name, type }: Field): ColumnSource {
  const source = { name, data: cells as unknown[], offsetIndex: false };
  if (!seldomRepeats(cells)) return source;
  const data = type === 'text' ? encoded(cells as Cell[]) : source.data;
  return { ...source, data, encoding: 'PLAIN', codec: 'UNCOMPRESSED' };
}

export async function* parquetBytes(content: Content): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { fields } = content;
  const schema = [{ name: 'root', num_children: fields.length }, ...fields.map(elementOf)];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema, statistics: false });
  const flush = (): Uint8Array<ArrayBuffer> => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  for await (const columns of storedGroups(content, GROUP_ROWS)) {
    const columnData = columns.map((cells, i) => columnSource(cells, fields[i]));
    // Without a page size, a group's column is one page, and the library need not measure its values.
    await parquet.write({ columnData, rowGroupSize: columns[0].length, pageSize: 0 });
    yield flush();
  }
  await parquet.finish();
  yield flush();
}
