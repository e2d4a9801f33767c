import { Columns } from '../columns.js';
import type { Content, OutputFormat } from '../types.js';
import { delimitedText } from './delimited.js';
import { jsonLines } from './json-lines.js';

export interface WriteOptions {
  /** Separate CSV by semicolons if it has decimal commas, as the spreadsheet that saved the input expects. */
  semicolons?: boolean | undefined;
}

/** The table as a file, in pieces. `new Blob(pieces)` puts them together. */
export async function* writeTable(
  { fields, blocks }: Content,
  format: OutputFormat = 'csv',
  { semicolons = false }: WriteOptions = {},
): AsyncGenerator<string | Uint8Array<ArrayBuffer>> {
  if (format === 'csv' || format === 'tsv') return yield* delimitedText({ fields, blocks }, format, semicolons);
  // The other formats find a column by its name. Their schema comes first, so a unit that the reader refines later must not count.
  const names = new Columns({ name: '', fields: [] }).unused(fields.map(({ name }) => name));
  const own = fields.map((field, i) => ({ ...field, name: names[i], clock: field.clock && { ...field.clock } }));
  const content = { fields: own, blocks };
  if (format === 'jsonl') return yield* jsonLines(content);
  if (format === 'parquet') return yield* (await import('./parquet.js')).parquetBytes(content);
  if (format === 'arrow' || format === 'arrows') return yield* (await import('./arrow.js')).arrowBytes(content, format);
  throw new TypeError(`There is no format "${format}"; expected csv, tsv, jsonl, parquet, arrow or arrows.`);
}
