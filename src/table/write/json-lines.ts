import { jsonText } from '../exact-text.js';
import type { Content } from '../types.js';

export async function* jsonLines({ fields, blocks }: Content): AsyncGenerator<string> {
  const keys = fields.map(({ name }) => `${JSON.stringify(name)}:`);
  for await (const { columns, length } of blocks) {
    let text = '';
    for (let row = 0; row < length; row++)
      text += `{${keys.map((key, column) => key + jsonText(columns[column][row], fields[column].type)).join()}}\n`;
    yield text;
  }
}
