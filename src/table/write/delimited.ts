import Papa from 'papaparse';
import { storedIn } from '../blocks.js';
import { textOf } from '../cells.js';
import { PackedText, TextPool } from '../packed-text.js';
import type { Stored } from '../stored.js';
import type { CellType, Content } from '../types.js';

/** What a spreadsheet would run: a cell that starts like a formula and is not a number. */
const FORMULA = /^(?![+-](?:[\d.,'’\p{Zs}]*(?:e[+-]?\d+)?\p{Zs}?%?|inf(?:inity)?)$)[=+\-@\t\r]/iu;

/** Any other cell is written as it is. */
const SUSPECT_CELL = /^(?:[=+@ ]|-[\d.]*[^\d.])|[",\t\r\n]| $/;

const [LINE_FEED, SPACE, COMMA, MINUS, EQUALS, AT] = Array.from('\n ,-=@', (character) => character.charCodeAt(0));

function escaped(text: string, delimiter: string): string {
  return SUSPECT_CELL.test(text) ? Papa.unparse([[text]], { delimiter, escapeFormulae: FORMULA }) : text;
}

/** JSON has the same digits as `String`, and makes them in one call. Undefined unless all are finite. */
function numberCells(values: Float64Array): PackedText | undefined {
  const numbers = new Array<number>(values.length);
  for (let row = 0; row < values.length; row++) numbers[row] = values[row];
  const json = JSON.stringify(numbers);
  if (json.includes('n')) return undefined;
  const pool = TextPool.of(json);
  const { bytes } = pool;
  bytes[bytes.length - 1] = COMMA;
  const [starts, ends] = [new Int32Array(values.length), new Int32Array(values.length)];
  for (let row = 0, at = 0; row < values.length; row++) {
    starts[row] = ++at;
    while (bytes[at] !== COMMA) at++;
    ends[row] = at;
  }
  return new PackedText(pool, starts, ends);
}

/** Each cell as the file has it. */
function writtenCells(column: Stored, type: CellType, delimiter: string): PackedText {
  const numbers = column instanceof Float64Array && numberCells(column);
  if (numbers) return numbers;
  const texts = column instanceof PackedText ? column.unpack() : Array.from(column, (cell) => textOf(cell, type));
  if (column instanceof PackedText && !texts.some((text) => SUSPECT_CELL.test(text))) return column;
  return PackedText.of(texts.map((text) => escaped(text, delimiter)));
}

/** Of text whose cells cannot hold the delimiter or a line break, it is enough to look at their ends. */
function hasSuspectEnds(column: PackedText): boolean {
  const { starts, ends } = column;
  const { bytes } = column.pool;
  for (let row = 0; row < starts.length; row++) {
    const first = bytes[starts[row]];
    if (
      (first <= MINUS || first === EQUALS || first === AT || bytes[ends[row] - 1] === SPACE) &&
      SUSPECT_CELL.test(column.textAt(row))
    )
      return true;
  }
  return false;
}

/** Neighbours that were read from text with this delimiter, and need no escapes, stay together as one stretch of it. */
function stretchesOf(columns: Stored[], types: CellType[], delimiter: string): PackedText[] {
  const stretches: PackedText[] = [];
  let canExtend = false;
  for (const [i, column] of columns.entries()) {
    const isBare = column instanceof PackedText && column.pool.delimiter === delimiter && !hasSuspectEnds(column);
    const before = stretches[stretches.length - 1];
    if (!isBare) stretches.push(writtenCells(column, types[i], delimiter));
    else if (canExtend && before.pool === column.pool && before.ends[0] + 1 === column.starts[0])
      stretches[stretches.length - 1] = new PackedText(column.pool, before.starts, column.ends);
    else stretches.push(column);
    canExtend = isBare;
  }
  return stretches;
}

function linesOf(columns: Stored[], types: CellType[], delimiter: string): Uint8Array<ArrayBuffer> {
  const stretches = stretchesOf(columns, types, delimiter);
  const places = new Int32Array(columns[0].length);
  for (const { starts, ends } of stretches)
    for (let row = 0; row < places.length; row++) places[row] += ends[row] - starts[row] + 1;
  let size = 0;
  for (let row = 0; row < places.length; row++) {
    size += places[row];
    places[row] = size - places[row];
  }
  const out = new Uint8Array(size);
  for (const [i, stretch] of stretches.entries()) {
    stretch.copyTo(out, places);
    const separator = i < stretches.length - 1 ? delimiter.charCodeAt(0) : LINE_FEED;
    for (let row = 0; row < places.length; row++) out[places[row]++] = separator;
  }
  return out;
}

export async function* delimitedText(
  { fields, blocks }: Content,
  delimiter: string,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const types = fields.map(({ type }) => type);
  // The header waits for the first rows, so that most faults stop the run before anything is written.
  const header = [new TextEncoder().encode(`${fields.map(({ name }) => escaped(name, delimiter)).join(delimiter)}\n`)];
  for await (const block of blocks) {
    yield* header.splice(0);
    yield linesOf(storedIn(block), types, delimiter);
  }
  yield* header;
}
