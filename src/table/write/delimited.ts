import { markShownBy } from '../numbers.js';
import { columnsWithMark } from '../one-mark.js';
import type { Block, Cells, Content, Field, Notation } from '../types.js';
import { type Dialect, linesOf } from './lines.js';

const JUDGED_ROWS = 100;

/** The notation of the text file that the rows came from, if it has decimal commas. Whole parts leave that to the other columns. */
function commaNotation(fields: Field[], block: Block | undefined): Notation | undefined {
  const notation = block?.notation ?? fields.find((field) => field.notation)?.notation;
  if (!notation?.delimiter || notation.mark) return notation?.delimiter && notation.mark === ',' ? notation : undefined;
  const showsComma = (cells: Cells): boolean =>
    Array.from(cells.slice(0, JUDGED_ROWS)).some((cell) => markShownBy(cell) === ',');
  return notation.delimiter === ';' && block?.columns.some(showsComma) ? notation : undefined;
}

/** New numbers get the decimal mark of the cells that pass through. */
export async function* delimitedText({ fields, blocks }: Content, format: 'csv' | 'tsv', keepSemicolons: boolean) {
  const [headings, types] = [fields.map(({ name }) => [name]), fields.map(({ type }) => type)];
  function dialectFor(first: Block | undefined): Dialect {
    const notation = commaNotation(fields, first);
    const hasSemicolons = keepSemicolons && notation && notation.delimiter !== ',';
    return { delimiter: format === 'tsv' ? '\t' : hasSemicolons ? ';' : ',', mark: notation ? ',' : '.' };
  }
  let dialect: Dialect | undefined;
  for await (const block of blocks) {
    // The header waits for the first rows, so that most faults stop the run before anything is written.
    if (!dialect) yield linesOf(headings, types, dialectFor(block));
    dialect ??= dialectFor(block);
    yield linesOf(columnsWithMark(block, dialect.mark), types, dialect);
  }
  if (!dialect) yield linesOf(headings, types, dialectFor(undefined));
}
