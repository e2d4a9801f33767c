// Most text is rows of one length with no quotes but those around a whole cell. Finding where its cells lie is several times
// faster than parsing it into strings. Any other text is left to the parser.
import { isBlank } from '../cells.js';
import { PackedText, TextPool } from '../packed-text.js';

const [LINE_FEED, RETURN, SPACE, QUOTE, DELETE] = [10, 13, 32, 34, 127];

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Fills in each cell's place, by column and then by row. False if the bytes are not simple rows. */
function locate(bytes: Uint8Array, delimiter: number, width: number, starts: Int32Array, ends: Int32Array): boolean {
  const rows = starts.length / width;
  let at = 0;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) {
      const quoted = bytes[at] === QUOTE;
      const start = quoted ? ++at : at;
      const stop = quoted ? QUOTE : delimiter;
      let byte = bytes[at];
      while (byte !== stop && byte !== LINE_FEED) byte = bytes[++at];
      let end = at;
      const isLast = column === width - 1;
      if (quoted) {
        if (byte !== QUOTE) return false;
        at += isLast && bytes[at + 1] === RETURN ? 2 : 1;
      } else if (isLast && end > start && bytes[end - 1] === RETURN) end--;
      if (bytes[at++] !== (isLast ? LINE_FEED : delimiter)) return false;
      if (delimiter === SPACE && end === start && !quoted) return false;
      starts[column * rows + row] = start;
      ends[column * rows + row] = end;
    }
  }
  return true;
}

/** The columns of text that ends with a line feed, or undefined if it is not all simple rows. */
export function simpleColumns(text: string, delimiter: string, width: number): PackedText[] | undefined {
  const rows = countLines(text);
  if (rows * width > text.length) return undefined;
  const pool = TextPool.of(text);
  const [starts, ends] = [new Int32Array(rows * width), new Int32Array(rows * width)];
  if (!locate(pool.bytes, delimiter.charCodeAt(0), width, starts, ends)) return undefined;
  if (!text.includes('"') && !(text.includes('\r') && /\r[^\n]/.test(text))) pool.delimiter = delimiter;
  const all = new PackedText(pool, starts, ends);
  const columns = Array.from({ length: width }, (_, column) => all.slice(column * rows, (column + 1) * rows));
  for (let row = 0; row < rows; row++) {
    const first = starts[row] < ends[row] ? pool.bytes[starts[row]] : SPACE;
    if ((first <= SPACE || first > DELETE) && columns.every((column) => isBlank(column.textAt(row)))) return undefined;
  }
  return columns;
}
