import { markShownBy } from '../numbers.js';
import type { Block, Cells, Content, Field, Notation } from '../types.js';
import { LineWriter } from './lines.js';

const JUDGED_ROWS = 100;

/** The notation of the text file that the rows came from, if it has decimal commas. Whole parts leave that to the other columns. */
function commaNotation(fields: Field[], block: Block | undefined): Notation | undefined {
  const notation = fields.find((field) => field.notation)?.notation;
  if (!notation?.delimiter || notation.mark) return notation?.delimiter && notation.mark === ',' ? notation : undefined;
  const showsComma = (cells: Cells): boolean =>
    Array.from(cells.slice(0, JUDGED_ROWS)).some((cell) => markShownBy(cell) === ',');
  return notation.delimiter === ';' && block?.columns.some(showsComma) ? notation : undefined;
}

/** New numbers get the decimal mark of the cells that pass through. */
export async function* delimitedText(
  { fields, blocks }: Content,
  delimiter: string,
  keepSemicolons: boolean,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const types = fields.map(({ type }) => type);
  const headings = fields.map(({ name }) => [name]);
  function writerFor(first: Block | undefined): LineWriter {
    const notation = commaNotation(fields, first);
    const hasSemicolons = keepSemicolons && delimiter === ',' && notation && notation.delimiter !== ',';
    return new LineWriter(hasSemicolons ? ';' : delimiter, notation !== undefined);
  }
  let writer: LineWriter | undefined;
  for await (const block of blocks) {
    // The header waits for the first rows, so that most faults stop the run before anything is written.
    if (!writer) {
      writer = writerFor(block);
      yield writer.linesOf(headings, types);
    }
    yield writer.linesOf(block.columns, types);
  }
  if (!writer) yield writerFor(undefined).linesOf(headings, types);
}
