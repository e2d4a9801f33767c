// The files that a command's arguments name.
import { accessSync, constants, createReadStream, readdirSync, type Stats, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { NamedSource, Sliceable } from '../table/index.js';
import { aboutFile, isFilePath, statsOf } from './paths.js';

/** What programs leave beside the parts of a table, such as _SUCCESS and .crc files. */
const NOT_A_PART = /^([._][^=]*|~\$.*)$/;

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** Each folder stands for the files in it and below it, in the order of their names. */
export function filesIn(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!isFilePath(path) || !statsOf(path, 0)?.isDirectory()) return path;
    const names = readdirSync(path).filter((name) => !NOT_A_PART.test(name));
    return filesIn(names.sort(inOrder).map((name) => join(path, name)));
  });
}

/** Node 20's openAsBlob gets files over 4 GiB wrong. No file stays open, as a folder may have thousands. */
function sliceable(path: string, { size, ino }: Stats): Sliceable {
  const slice = (start: number, end: number) => ({
    async arrayBuffer(): Promise<ArrayBuffer> {
      const [file, bytes] = [await open(path), Buffer.allocUnsafeSlow(end - start)];
      try {
        const [{ bytesRead }, stats] = await Promise.all([file.read(bytes, 0, bytes.length, start), file.stat()]);
        if (bytesRead < bytes.length || stats.ino !== ino) throw new Error('it changed while it was read');
        return bytes.buffer;
      } finally {
        await file.close();
      }
    },
  });
  return { size, slice };
}

export function sourceOf(path: string): NamedSource {
  if (!isFilePath(path)) {
    if (process.stdin.isTTY) console.error('Reading standard input. End it with Ctrl-D.');
    return { name: 'standard input', source: process.stdin };
  }
  try {
    accessSync(path, constants.R_OK);
    const stats = statSync(path);
    return { name: path, source: stats.isFile() ? sliceable(path, stats) : createReadStream(path) };
  } catch (error) {
    throw aboutFile(path, error);
  }
}

/** Whether the files can be read a second time, as a pipe cannot. */
export function canReopen(paths: readonly string[]): boolean {
  return filesIn(paths).every((path) => isFilePath(path) && statsOf(path, 0)?.isFile());
}
