// What Parquet and Arrow files need once their columns have been decoded.
import { withStartJoined } from '../first-block.js';
import type { OpenOptions } from '../types.js';
import { withoutSubtotalRows } from './block-subtotals.js';
import type { FileContent, Note } from './format.js';
import { seeksSubtotals } from './totals.js';

/** `pandas` is the JSON that pandas saves with a frame, in which Python allows itself NaN. */
export function asSamples(
  content: FileContent,
  pandas: string | undefined,
  options: OpenOptions,
  note: Note,
): FileContent {
  const index = new Set(JSON.parse(pandas?.replace(/NaN|-?Infinity/g, 'null') ?? '{}').index_columns);
  const fields = content.fields.map((field) => (index.has(field.name) ? { ...field, isIndex: true } : field));
  const [names, blocks] = [fields.map(({ name }) => name), withStartJoined(content.blocks)];
  return {
    ...content,
    fields,
    blocks: seeksSubtotals(names, options) ? withoutSubtotalRows(blocks, fields, options.transpose, note) : blocks,
  };
}
