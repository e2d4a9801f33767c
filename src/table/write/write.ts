import type { Content, OutputFormat } from '../types.js';
import { delimitedText } from './delimited.js';
import { jsonLines } from './json-lines.js';

export interface WriteOptions {
  /** Separate CSV by semicolons if it has decimal commas, as the spreadsheet that saved the input expects. */
  semicolons?: boolean | undefined;
}

/** The table as a file, in pieces. `new Blob(pieces)` puts them together. */
export async function* writeTable(
  content: Content,
  format: OutputFormat = 'csv',
  { semicolons = false }: WriteOptions = {},
): AsyncGenerator<string | Uint8Array<ArrayBuffer>> {
  if (format === 'csv' || format === 'tsv') yield* delimitedText(content, format === 'csv' ? ',' : '\t', semicolons);
  else if (format === 'jsonl') yield* jsonLines(content);
  else if (format === 'parquet') yield* (await import('./parquet.js')).parquetBytes(content);
  else if (format === 'arrow' || format === 'arrows')
    yield* (await import('./arrow.js')).arrowBytes(content, format === 'arrow');
  else
    throw new TypeError(
      `There is no format ${JSON.stringify(format)}; expected csv, tsv, jsonl, parquet, arrow or arrows.`,
    );
}
