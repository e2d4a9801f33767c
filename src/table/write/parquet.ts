import type { SchemaElement } from 'hyparquet';
import { ByteWriter, type ColumnSource, ParquetWriter } from 'hyparquet-writer';
import type { CellType, Content, Field } from '../types.js';
import { distinctNames } from './names.js';
import { storedGroups } from './stored.js';

const GROUP_ROWS = 2 ** 15;
const GROUP_CELLS = 2 ** 21;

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

export async function* parquetBytes(content: Content): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { fields } = content;
  const names = distinctNames(fields);
  const schema = [
    { name: 'root', num_children: fields.length },
    ...fields.map((field, i) => elementOf(field, names[i])),
  ];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: schema as ConstructorParameters<typeof ParquetWriter>[0]['schema'],
    statistics: false,
  });
  const written = (): Uint8Array<ArrayBuffer> => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  for await (const group of storedGroups(content, GROUP_ROWS, GROUP_CELLS)) {
    // Measurements seldom repeat, so neither a dictionary nor compression would pay.
    const columnData = group.map((data, i) => ({
      name: names[i],
      data,
      ...(fields[i].type.startsWith('float') && { encoding: 'PLAIN', codec: 'UNCOMPRESSED' }),
    }));
    await parquet.write({ columnData: columnData as ColumnSource[], rowGroupSize: group[0].length });
    yield written();
  }
  await parquet.finish();
  yield written();
}
