import { createReadStream, fstatSync, openSync, read } from 'node:fs';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { namesIn } from '../table/columns.js';
import {
  type Bytes,
  type DecimalMark,
  joinMetadata,
  type OpenOptions,
  openTable,
  type Table,
  type TableSource,
} from '../table/index.js';
import { aboutFile, isFilePath } from './paths.js';
import type { Progress } from './progress.js';

export interface ReadingOptions {
  decimal?: DecimalMark;
  encoding?: string;
  header?: number | 'none';
  sheet?: string;
  transpose?: boolean;
  keepTotals?: boolean;
  metadata?: string;
  key?: string;
  onInvalid: 'stop' | 'skip' | 'keep';
}

export interface Input {
  table: Table;
  /** The columns that come from the metadata. */
  joined: number[];
  /** Prints the notes that have not been printed. */
  tell(): void;
}

function sourceOf(path: string): TableSource {
  if (!isFilePath(path)) {
    if (process.stdin.isTTY) console.error('Reading standard input. End it with Ctrl-D.');
    return process.stdin;
  }
  const fd = openSync(path, 'r');
  const stats = fstatSync(fd);
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Name a file.`);
  if (!stats.isFile()) return createReadStream(path, { fd });
  // Node 20's openAsBlob gets files over 4 GiB wrong.
  const slice = (start: number, end: number) => ({
    async arrayBuffer(): Promise<ArrayBuffer> {
      const bytes = Buffer.allocUnsafeSlow(end - start);
      const { bytesRead } = await promisify(read)(fd, bytes, 0, bytes.length, start);
      if (bytesRead < bytes.length) throw new Error('it shrank while it was read');
      return bytes.buffer;
    },
  });
  return { size: stats.size, slice };
}

/** Node 20's DecompressionStream reads far ahead of its consumer. */
async function* gunzip(bytes: Bytes): Bytes {
  yield* pipeline(bytes, (await import('node:zlib')).createGunzip({ chunkSize: 2 ** 18 }), () => {});
}

function open(path: string, options: OpenOptions): Promise<Table> {
  try {
    return openTable(sourceOf(path), { ...options, gunzip, name: isFilePath(path) ? path : 'standard input' });
  } catch (error) {
    throw aboutFile(path, error);
  }
}

/** The names in lists of columns, to find a header by. */
export function expectedIn(...lists: (string | undefined)[]): string[] {
  return lists.flatMap((list) => (list ? namesIn(list) : []));
}

/** Opens the table and its metadata for `work`, and prints what was assumed about them, also if the work fails. */
export async function withInput<Result>(
  path: string,
  options: ReadingOptions,
  expect: string[],
  progress: Progress,
  work: (input: Input) => Promise<Result>,
): Promise<Result> {
  const { decimal, encoding, header, sheet, transpose, keepTotals, metadata, key } = options;
  if (key !== undefined && metadata === undefined) throw new Error('--key needs --metadata.');
  const onProgress = progress.update;
  const own = await open(path, { expect, decimal, encoding, header, sheet, transpose, keepTotals, onProgress });
  const tell = (): void => {
    for (const note of own.notes.splice(0)) console.error(note);
  };
  try {
    const table =
      metadata === undefined
        ? own
        : await joinMetadata(own, await open(metadata, { expect, decimal, keepTotals }), { key });
    return await work({ table, joined: [...table.fields.keys()].slice(own.fields.length), tell });
  } finally {
    await progress.stop();
    tell();
  }
}
