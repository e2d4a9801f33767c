import Papa from 'papaparse';
import { textOf } from '../cells.js';
import type { Cell, Cells, CellType } from '../types.js';

/** What a spreadsheet would run: a cell that starts like a formula and is not a number. */
const FORMULA = /^(?![+-](?:[\d.,'’\p{Zs}]*(?:e[+-]?\d+)?\p{Zs}?%?|inf(?:inity)?)$)[=+\-@\t\r]/iu;

/** Any other cell is written as it is, which is several times faster than asking the library. */
const MAY_NEED_ESCAPES = /^(?:[=+@ ]|-[\d.,]*[^\d.,])|["\t\r\n,;]| $/;

/** A UTF-16 code unit takes at most so many bytes, and a number at most so many. */
const [UNIT_BYTES, NUMBER_BYTES] = [3, 25];

const encoder = new TextEncoder();

/** JSON has the same digits as `String`, and makes them in one call. Undefined unless all the cells are finite numbers. */
function digitsOf(cells: Cells): Uint8Array | undefined {
  if (!(cells instanceof Float64Array)) return undefined;
  const numbers = new Array<number>(cells.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = cells[row];
  const json = JSON.stringify(numbers);
  return json.includes('n') ? undefined : encoder.encode(json).fill(0x2c, -1);
}

/** Rows as UTF-8. Cells are copied straight into bytes, as joining them into text first takes much longer. */
export class LineWriter {
  private readonly delimiter: string;
  private readonly separator: number;
  private readonly hasDecimalCommas: boolean;
  private bytes = new Uint8Array();
  private length = 0;

  constructor(delimiter: string, hasDecimalCommas: boolean) {
    this.delimiter = delimiter;
    this.separator = delimiter.charCodeAt(0);
    this.hasDecimalCommas = hasDecimalCommas;
  }

  linesOf(columns: Cells[], types: CellType[]): Uint8Array<ArrayBuffer> {
    const digits = columns.map((cells) => (this.hasDecimalCommas ? undefined : digitsOf(cells)));
    const copied = new Int32Array(columns.length);
    this.length = 0;
    for (let row = 0; row < columns[0].length; row++) {
      for (let column = 0; column < columns.length; column++) {
        const list = digits[column];
        if (list) copied[column] = this.addNumber(list, copied[column] + 1);
        else this.addCell(columns[column][row], types[column]);
        this.bytes[this.length++] = column < columns.length - 1 ? this.separator : 0x0a;
      }
    }
    return this.bytes.slice(0, this.length);
  }

  /** Copies a list's bytes up to its next comma, and gives the place of that. */
  private addNumber(list: Uint8Array, start: number): number {
    const bytes = this.roomFor(NUMBER_BYTES);
    let at = this.length;
    let from = start;
    for (let byte = list[from]; byte !== 0x2c; byte = list[++from]) bytes[at++] = byte;
    this.length = at;
    return from;
  }

  private addCell(cell: Cell, type: CellType): void {
    let text = typeof cell === 'string' ? cell : textOf(cell, type);
    if (typeof cell === 'number' && this.hasDecimalCommas) text = text.replace('.', ',');
    if (this.addPlain(text)) return;
    if (MAY_NEED_ESCAPES.test(text))
      text = Papa.unparse([[text]], { delimiter: this.delimiter, escapeFormulae: FORMULA });
    this.length += encoder.encodeInto(text, this.roomFor(UNIT_BYTES * text.length).subarray(this.length)).written;
  }

  /** Adds ASCII text that needs no escapes, and gives false for any other. */
  private addPlain(text: string): boolean {
    const { length } = text;
    const { separator, length: start } = this;
    const bytes = this.roomFor(length);
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code < 0x20 || code > 0x7e || code === 0x22 || code === separator) return false;
      bytes[start + i] = code;
    }
    // Most cells start and end with a digit or a letter, and so are neither formulas nor padded.
    const first = bytes[start];
    const isUsual = first >= 0x30 && first !== 0x3d && first !== 0x40 && bytes[start + length - 1] !== 0x20;
    if (length > 0 && !isUsual && MAY_NEED_ESCAPES.test(text)) return false;
    this.length += length;
    return true;
  }

  /** The buffer, with room for so many more bytes and a separator. */
  private roomFor(count: number): Uint8Array {
    if (this.length + count >= this.bytes.length) {
      const larger = new Uint8Array(2 * (this.length + count + 1));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    return this.bytes;
  }
}
