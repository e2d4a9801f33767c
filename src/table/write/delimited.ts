import Papa from 'papaparse';
import { textOf } from '../cells.js';
import { markShownBy } from '../numbers.js';
import type { Block, Cells, CellType, Content, Field, Notation } from '../types.js';

/** What a spreadsheet would run: a cell that starts like a formula and is not a number. */
const FORMULA = /^(?![+-](?:[\d.,'’\p{Zs}]*(?:e[+-]?\d+)?\p{Zs}?%?|inf(?:inity)?)$)[=+\-@\t\r]/iu;

const JUDGED_ROWS = 100;

/** The notation of the text file that the rows came from, if it has decimal commas. Whole parts leave that to the other columns. */
function commaNotation(fields: Field[], block: Block | undefined): Notation | undefined {
  const notation = fields.find((field) => field.notation)?.notation;
  if (!notation?.delimiter || notation.mark) return notation?.delimiter && notation.mark === ',' ? notation : undefined;
  const showsComma = (cells: Cells): boolean =>
    Array.from(cells.slice(0, JUDGED_ROWS)).some((cell) => markShownBy(cell) === ',');
  return notation.delimiter === ';' && block?.columns.some(showsComma) ? notation : undefined;
}

const encoder = new TextEncoder();

class LineWriter {
  private readonly delimiter: string;
  private readonly hasDecimalCommas: boolean;
  /** Any other cell is written as it is, which is several times faster than asking the library. */
  private readonly mayNeedEscapes: RegExp;

  constructor(delimiter: string, hasDecimalCommas: boolean) {
    this.delimiter = delimiter;
    this.hasDecimalCommas = hasDecimalCommas;
    this.mayNeedEscapes = new RegExp(`^(?:[=+@ ]|-[\\d.,]*[^\\d.,])|["\\t\\r\\n${delimiter}]| $`);
  }

  linesOf(columns: Cells[], types: CellType[]): Uint8Array<ArrayBuffer> {
    const { delimiter } = this;
    const texts = columns.map((cells, column) => this.textsOf(cells, types[column]));
    let lines = '';
    for (let row = 0; row < texts[0].length; row++) {
      lines += texts[0][row];
      for (let column = 1; column < texts.length; column++) lines += delimiter + texts[column][row];
      lines += '\n';
    }
    return encoder.encode(lines);
  }

  private textsOf(cells: Cells, type: CellType): string[] {
    const { delimiter, hasDecimalCommas, mayNeedEscapes } = this;
    if (cells instanceof Float64Array && cells.length > 0 && !hasDecimalCommas) {
      const numbers = new Array<number>(cells.length);
      for (let row = 0; row < numbers.length; row++) numbers[row] = cells[row];
      // JSON has the same digits as `String`, and makes them in one call. It has null for what is not finite.
      const json = JSON.stringify(numbers);
      if (!json.includes('n')) return json.slice(1, -1).split(',');
    }
    const texts = new Array<string>(cells.length);
    for (let row = 0; row < texts.length; row++) {
      const cell = cells[row];
      const text =
        hasDecimalCommas && typeof cell === 'number' ? textOf(cell, type).replace('.', ',') : textOf(cell, type);
      texts[row] = mayNeedEscapes.test(text) ? Papa.unparse([[text]], { delimiter, escapeFormulae: FORMULA }) : text;
    }
    return texts;
  }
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
