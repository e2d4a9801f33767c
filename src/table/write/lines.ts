import Papa from 'papaparse';
import { textOf } from '../cells.js';
import type { Cells, CellType, DecimalMark } from '../types.js';

export type Dialect = { delimiter: string; mark: DecimalMark };

/** What a spreadsheet would run: a cell that starts like a formula and is not a number. */
const FORMULA = /^(?![+-](?:[\d.,'’\p{Zs}]*(?:e[+-]?\d+)?\p{Zs}?%?|inf(?:inity)?)$)[=+\-@\t\r]/iu;

/** Any other cell is written as it is, which is several times faster than asking the library. */
const MAY_NEED_ESCAPES = /^(?:[=+@ ]|-[\d.,]*[^\d.,])|["\t\r\n,;]| $/;

/** A UTF-16 code unit takes at most so many bytes, and a cell's quotes, apostrophe and separator so many. */
const [UNIT_BYTES, CELL_BYTES] = [3, 4];
const COMMA = 0x2c;

const encoder = new TextEncoder();

/** Finite numbers come as one list of bytes. JSON has the same digits as `String`, and makes them in one call. */
function textsOf(cells: Cells, type: CellType, mark: DecimalMark): string[] | Uint8Array {
  if (cells instanceof Float64Array && mark === '.') {
    const numbers = new Array<number>(cells.length);
    for (let row = 0; row < numbers.length; row++) numbers[row] = cells[row];
    const json = JSON.stringify(numbers);
    if (!json.includes('n')) return encoder.encode(json).fill(COMMA, -1).subarray(1);
  }
  if (Array.isArray(cells) && cells.findIndex((cell) => typeof cell !== 'string') < 0) return cells as string[];
  return Array.from(cells, (cell) => (typeof cell === 'number' ? textOf(cell, type).replace('.', mark) : textOf(cell)));
}

/** Gives the place after the text. */
function putText(text: string, bytes: Uint8Array, start: number, delimiter: string): number {
  let [isAscii, isUsual] = [true, true];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[start + i] = code;
    isAscii &&= code < 0x80;
    // Most cells have only digits, letters and points, and a pattern would take longer to say so.
    isUsual &&= code >= 0x2e && (code <= 0x3a || code >= 0x41);
  }
  const isSafe = isUsual || !MAY_NEED_ESCAPES.test(text);
  if (isSafe && isAscii) return start + text.length;
  const escaped = isSafe ? text : Papa.unparse([[text]], { delimiter, escapeFormulae: FORMULA });
  return start + encoder.encodeInto(escaped, bytes.subarray(start)).written;
}

const mostBytes = (texts: string[] | Uint8Array): number =>
  Array.isArray(texts) ? texts.reduce((sum, text) => sum + UNIT_BYTES * text.length + CELL_BYTES, 0) : texts.length;

/** Rows as UTF-8. Cells are copied straight into bytes, as joining them into text first takes longer. */
export function linesOf(columns: Cells[], types: CellType[], { delimiter, mark }: Dialect): Uint8Array<ArrayBuffer> {
  const sources = columns.map((cells, column) => textsOf(cells, types[column], mark));
  const bytes = new Uint8Array(sources.reduce((sum, texts) => sum + mostBytes(texts), 0));
  const [copied, separator] = [new Int32Array(columns.length), delimiter.charCodeAt(0)];
  let at = 0;
  for (let row = 0; row < columns[0].length; row++)
    for (let column = 0; column < sources.length; column++) {
      const texts = sources[column];
      if (Array.isArray(texts)) at = putText(texts[row], bytes, at, delimiter);
      else {
        let from = copied[column];
        while (texts[from] !== COMMA) bytes[at++] = texts[from++];
        copied[column] = from + 1;
      }
      bytes[at++] = column < sources.length - 1 ? separator : 0x0a;
    }
  return bytes.slice(0, at);
}
