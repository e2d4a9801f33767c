import { textOf } from '../cells.js';
import type { Cell, CellType, Content } from '../types.js';
import { distinctNames } from './names.js';

/** JSON has no infinity and no NaN, so those are text. */
function jsonOf(cell: Cell, type: CellType): string {
  if (cell === null) return 'null';
  const text = textOf(cell, type);
  return type === 'text' || typeof cell === 'string' || (typeof cell === 'number' && !Number.isFinite(cell))
    ? JSON.stringify(text)
    : text;
}

export async function* jsonLines({ fields, blocks }: Content): AsyncGenerator<string> {
  const keys = distinctNames(fields).map((name) => `${JSON.stringify(name)}:`);
  for await (const { columns, length } of blocks) {
    let text = '';
    for (let row = 0; row < length; row++)
      text += `{${keys.map((key, column) => key + jsonOf(columns[column][row], fields[column].type)).join()}}\n`;
    yield text;
  }
}
