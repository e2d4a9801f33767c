import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Columns, collectData, guessParts, openTable, readRows, writeTable } from '../../src/table/index.js';

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const open = (contents, options = {}) => openTable(new Blob([contents]), { name: 'in', ...options });

/** The names, and the cells row by row. */
export async function cellsOf(table) {
  const rows = [table.fields.map(({ name }) => name)];
  for await (const { length, columns } of table.blocks)
    for (let row = 0; row < length; row++) rows.push(columns.map((cells) => cells[row]));
  return rows;
}

export async function partsOf(table, list = 'sand:clay', selection = {}) {
  const blocks = [];
  for await (const { x } of readRows(table, { parts: new Columns(table).select(list), ...selection }))
    blocks.push([...x]);
  return blocks.flat();
}

export async function written(content, format = 'csv') {
  const pieces = [];
  for await (const piece of writeTable(content, format)) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces);
}

export const csvOf = async (content) => `${await written(content)}`;

/** A sound file, and a copy with a page that the Parquet library never finishes. */
export async function endlessParquet() {
  const sound = await written(await open(`site,a\n${'A,1\n'.repeat(100)}`), 'parquet');
  // A version 2 header ends with the length of the repetition levels, 0, and two stops. This gives that field another number.
  const field = sound.indexOf(Buffer.from([0x15, 0, 0, 0]), sound.indexOf(0x5c));
  return { sound, damaged: Buffer.from(sound).fill(0x35, field, field + 1) };
}

export async function guessed(contents, options) {
  const table = await open(contents, options);
  const { parts, x } = await collectData(table, { parts: guessParts(table), top: options?.top });
  return { parts, x: [...x] };
}

export const stop = (code, text) => ({ code, message: expect.stringContaining(text) });
