import { resolve } from 'node:path';
import {
  type DecimalMark,
  joinMetadata,
  namesIn,
  type OpenOptions,
  openTable,
  type Shape,
  type Table,
} from '../table/index.js';
import type { Progress } from './progress.js';
import { canReopen, filesIn, sourceOf } from './sources.js';

export interface ReadingOptions extends Shape {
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

/** What a command knows of the table before it is opened. */
export interface Expected {
  /** Names by which to find the header. */
  expect: string[];
  /** A model's way of reading. */
  reading?: unknown;
}

export interface Input {
  table: Table;
  /** The columns that come from the metadata. */
  joined: number[];
  /** Prints the notes that have not been printed. */
  tell(): void;
  /** Opens the table for a further pass, without its metadata. Undefined for a pipe. */
  reopen: (() => Promise<Table>) | undefined;
}

async function open(paths: string[], options: OpenOptions): Promise<Table> {
  const files = filesIn(paths);
  const distinct = new Set(files.map((path) => resolve(path)));
  if (distinct.size < files.length) throw new Error('a file is named twice, so its rows would count twice.');
  const sources = await Promise.all(files.map(sourceOf));
  if (paths.length > 1) return openTable(sources, options);
  const isOneFile = files[0] === paths[0];
  return openTable(isOneFile ? sources[0].source : sources, {
    ...options,
    name: isOneFile ? sources[0].name : paths[0],
  });
}

/** The names in lists of columns, to find a header by. */
export function expectedIn(...lists: (string | undefined)[]): string[] {
  return lists.flatMap((list) => (list ? namesIn(list) : []));
}

/** Opens the table and its metadata for `work`, and prints what was assumed about them, also if the work fails. */
export async function withInput<Result>(
  paths: string[],
  options: ReadingOptions,
  { expect, reading }: Expected,
  progress: Progress,
  work: (input: Input) => Promise<Result>,
): Promise<Result> {
  const { decimal, encoding, header, sheet, transpose, keepTotals, metadata, key, long, zero, belowLimit, rank } =
    options;
  if (key !== undefined && metadata === undefined) throw new Error('--key needs --metadata.');
  const shared = { expect, decimal, keepTotals };
  const opening = { ...shared, reading, encoding, header, sheet, transpose, long, zero, belowLimit, rank };
  let own: Table | undefined;
  const tell = (): void => {
    for (const note of own?.notes.splice(0) ?? []) console.error(note);
  };
  try {
    own = await open(paths, { ...opening, onProgress: progress.update });
    const table = metadata === undefined ? own : await joinMetadata(own, await open([metadata], shared), { key });
    const reopen = canReopen(paths) ? () => open(paths, opening) : undefined;
    return await work({ table, joined: [...table.fields.keys()].slice(own.fields.length), tell, reopen });
  } finally {
    await progress.stop();
    tell();
  }
}
