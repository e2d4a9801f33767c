import type { SchemaElement, SchemaTree } from 'hyparquet';
import { ParquetWriter } from 'hyparquet-writer';
import { rowsIn } from '../stored.js';
import type { CellType, Content, Field } from '../types.js';
import { storedGroups } from './groups.js';
import { distinctNames } from './names.js';
import { PieceWriter, writeChunk } from './parquet-chunks.js';

const GROUP_ROWS = 2 ** 16;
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
  const writer = new PieceWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: schema as ConstructorParameters<typeof ParquetWriter>[0]['schema'],
    statistics: false,
  });
  const children = schema
    .slice(1)
    .map((element): SchemaTree => ({ element, children: [], count: 1, path: [element.name] }));
  const root: SchemaTree = { element: schema[0], children, count: schema.length, path: [] };
  for await (const group of storedGroups(content, GROUP_ROWS, GROUP_CELLS)) {
    const columns = group.map((pieces, i) => writeChunk(writer, pieces, [root, children[i]]));
    const size = columns.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n);
    parquet.row_groups.push({ columns: columns as never, total_byte_size: size, num_rows: BigInt(rowsIn(group[0])) });
    parquet.num_rows += BigInt(rowsIn(group[0]));
    yield* writer.take();
  }
  await parquet.finish();
  yield* writer.take();
}
