import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Cells, CellType, Content, Field } from '../types.js';
import { storedGroups } from './groups.js';
import { distinctNames } from './names.js';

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

function elementOf({ type, clock }: Field, name: string): SchemaElement {
  const element: SchemaElement = { name, repetition_type: 'OPTIONAL', ...ELEMENTS[type] };
  if (clock)
    element.logical_type = { type: 'TIMESTAMP', unit: UNITS[clock.digits], isAdjustedToUTC: Boolean(clock.zone) };
  return element;
}

/** Such values gain little from a dictionary or from Snappy, and are written several times faster without. */
function seldomRepeats(cells: Cells): boolean {
  const count = Math.min(cells.length, JUDGED_CELLS);
  return (
    new Set(Array.from({ length: count }, (_, i) => cells[Math.floor((i * cells.length) / count)])).size > 0.9 * count
  );
}

export async function* parquetBytes(content: Content): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { fields } = content;
  const names = distinctNames(fields);
  const schema = [
    { name: 'root', num_children: fields.length },
    ...fields.map((field, i) => elementOf(field, names[i])),
  ];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema, statistics: false });
  const flush = (): Uint8Array<ArrayBuffer> => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  for await (const columns of storedGroups(content, GROUP_ROWS)) {
    const columnData = columns.map((cells, i) => ({
      name: names[i],
      data: cells as unknown[],
      offsetIndex: false,
      ...(seldomRepeats(cells) && ({ encoding: 'PLAIN', codec: 'UNCOMPRESSED' } as const)),
    }));
    await parquet.write({ columnData, rowGroupSize: columns[0].length });
    yield flush();
  }
  await parquet.finish();
  yield flush();
}
