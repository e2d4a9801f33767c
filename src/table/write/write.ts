import type { Content, OutputFormat } from '../types.js';
import { delimitedText } from './delimited.js';
import { jsonLines } from './json-lines.js';

/** The table as a file, in pieces. `new Blob(pieces)` puts them together. */
export async function* writeTable(
  content: Content,
  format: OutputFormat = 'csv',
): AsyncGenerator<string | Uint8Array<ArrayBuffer>> {
  if (format === 'csv' || format === 'tsv') yield* delimitedText(content, format === 'csv' ? ',' : '\t');
  else if (format === 'jsonl') yield* jsonLines(content);
  else if (format === 'parquet') yield* (await import('./parquet.js')).parquetBytes(content);
  else if (format === 'arrow' || format === 'arrows')
    yield* (await import('./arrow.js')).arrowBytes(content, format === 'arrow');
  else
    throw new TypeError(
      `There is no format ${JSON.stringify(format)}; expected csv, tsv, jsonl, parquet, arrow or arrows.`,
    );
}
