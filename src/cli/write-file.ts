import { createWriteStream, fchmodSync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { aboutFile, isFilePath, targetOf } from './paths.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets the next block be worked out while the last is written. */
const BUFFER_BYTES = 2 ** 24;

type Pieces = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

async function send(pieces: Pieces, out: string, file: NodeJS.WritableStream): Promise<void> {
  if (!/\.gz$/i.test(out)) return pipeline(pieces, file);
  return pipeline(pieces, (await import('node:zlib')).createGzip(), file);
}

async function replaceFile(pieces: Pieces, out: string, mode: number | undefined): Promise<void> {
  const target = targetOf(out);
  const partial = join(dirname(target), `contcat-${process.pid}-${Date.now()}.partial`);
  const abandon = (signal: NodeJS.Signals): void => {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, abandon);
  try {
    const fd = openSync(partial, 'wx', mode);
    if (mode !== undefined) fchmodSync(fd, mode);
    await send(pieces, out, createWriteStream(partial, { fd, highWaterMark: BUFFER_BYTES }));
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
    for (const signal of SIGNALS) process.off(signal, abandon);
  }
}

/** Writes to standard output, or to a file that appears whole or not at all. A name that ends in .gz is gzipped. */
export async function writeFile(pieces: Pieces, out: string | undefined): Promise<void> {
  try {
    if (!isFilePath(out)) return await pipeline(pieces, process.stdout, { end: false });
    const existing = statSync(out, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) await send(pieces, out, createWriteStream(out));
    else await replaceFile(pieces, out, existing?.mode);
  } catch (error) {
    throw aboutFile(isFilePath(out) ? out : 'standard output', error);
  }
}
