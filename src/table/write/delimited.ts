import Papa from 'papaparse';
import { textOf } from '../cells.js';
import type { Cell, Cells, CellType, Content } from '../types.js';

/** What a spreadsheet would run: a cell that starts like a formula and is not a number. */
const FORMULA = /^(?![+-](?:[\d.,'’\p{Zs}]*(?:e[+-]?\d+)?\p{Zs}?%?|inf(?:inity)?)$)[=+\-@\t\r]/iu;

/** Any other cell is written as it is. */
const MAY_NEED_ESCAPE = /^[=+\-@ ]|[",\t\r\n\ufeff]| $/;

function escaped(cell: string, delimiter: string): string {
  return MAY_NEED_ESCAPE.test(cell) ? Papa.unparse([[cell]], { delimiter, escapeFormulae: FORMULA }) : cell;
}

function textsOf(cells: Cells, type: CellType, delimiter: string): string[] {
  const texts = new Array<string>(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell: Cell = cells[row];
    texts[row] = typeof cell === 'string' ? escaped(cell, delimiter) : textOf(cell, type);
  }
  return texts;
}

export async function* delimitedText({ fields, blocks }: Content, delimiter: string): AsyncGenerator<string> {
  // The header waits for the first rows, so that most faults stop the run before anything is written.
  let text = `${fields.map(({ name }) => escaped(name, delimiter)).join(delimiter)}\n`;
  for await (const { columns, length } of blocks) {
    const texts = columns.map((cells, column) => textsOf(cells, fields[column].type, delimiter));
    const line = new Array<string>(texts.length);
    for (let row = 0; row < length; row++) {
      for (let column = 0; column < texts.length; column++) line[column] = texts[column][row];
      text += `${line.join(delimiter)}\n`;
    }
    yield text;
    text = '';
  }
  yield text;
}
