// The files that a command's arguments name.
import { accessSync, constants, createReadStream, openAsBlob, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { NamedSource } from '../table/index.js';
import { aboutFile, isFilePath, statsOf } from './paths.js';

/** What programs leave beside the parts of a table, such as _SUCCESS and .crc files. */
const NOT_A_PART = /^([._][^=]*|~\$.*)$/;

const { compare } = new Intl.Collator('en', { numeric: true });

/** A partition of nulls goes last, as a column's kind is judged by its first rows. */
const isNull = (name: string): number => Number(/=(__HIVE_DEFAULT_PARTITION__|NULL)$/.test(name));
const inOrder = (a: string, b: string): number => isNull(a) - isNull(b) || compare(a, b);

/** Each folder stands for the files in it and below it, in the order of their names. */
export function filesIn(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!isFilePath(path) || !statsOf(path, 0)?.isDirectory()) return path;
    const names = readdirSync(path).filter((name) => !NOT_A_PART.test(name));
    return filesIn(names.sort(inOrder).map((name) => join(path, name)));
  });
}

export async function sourceOf(path: string): Promise<NamedSource> {
  if (!isFilePath(path)) {
    if (process.stdin.isTTY) console.error('Reading standard input. End it with Ctrl-D.');
    return { name: 'standard input', source: process.stdin };
  }
  try {
    accessSync(path, constants.R_OK);
    const stats = statSync(path);
    return { name: path, source: stats.isFile() ? await openAsBlob(path) : createReadStream(path) };
  } catch (error) {
    throw aboutFile(path, error);
  }
}

/** Whether the files can be read a second time, as a pipe cannot. */
export function canReopen(paths: readonly string[]): boolean {
  return filesIn(paths).every((path) => isFilePath(path) && statsOf(path, 0)?.isFile());
}
