import { accessSync, constants, fstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';

export const STANDARD_STREAM = '-';

/** Replacing /dev/stdout would destroy a file that the shell appends to. */
export function isFilePath(path: string | undefined): path is string {
  return path !== undefined && path !== STANDARD_STREAM && path !== '/dev/stdout';
}

/** The system's error in plain words, under the name that the user knows. Any other error is unchanged. */
export function aboutFile(name: string, error: unknown): unknown {
  const { errno, code } = error as NodeJS.ErrnoException;
  const words = errno !== undefined && code !== 'EPIPE' && getSystemErrorMap().get(errno)?.[1];
  return words ? new Error(`${name}: ${words}.`) : error;
}

/** Where a file will be, through any links. It throws if it cannot be written. */
export function targetOf(path: string): string {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error(`${path} is a folder. Name a file.`);
    accessSync(existing ? path : dirname(path), constants.W_OK);
    if (existing) return existing.isFile() ? realpathSync(path) : path;
    return join(realpathSync(dirname(path)), basename(path));
  } catch (error) {
    throw aboutFile(path, error);
  }
}

export function statsOf(path: string, descriptor: 0 | 1): Stats | undefined {
  try {
    return isFilePath(path) ? statSync(path, { throwIfNoEntry: false }) : fstatSync(descriptor);
  } catch (error) {
    throw aboutFile(path, error);
  }
}

type Paths = Record<string, string | undefined>;

/** Refuses, before any work, to write where it cannot, over a file that is read, or twice to one place. Each path comes with its name in messages. */
export function checkPaths(inputs: [what: string, path: string][], outputs: Paths): void {
  const given = (paths: Paths) =>
    Object.entries(paths).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (inputs.filter(([, path]) => path === STANDARD_STREAM).length > 1)
    throw new Error('only one file can come from standard input.');
  const targets = new Set<string>();
  for (const [option, path] of given(outputs)) {
    if (path === '') throw new Error(`${option} needs the name of a file.`);
    const existing = statsOf(path, 1);
    for (const [what, input] of existing?.isFile() ? inputs : []) {
      const source = statsOf(input, 0);
      if (source?.ino === existing?.ino && source?.dev === existing?.dev)
        throw new Error(`${isFilePath(path) ? option : 'standard output'} is ${what}. Choose another name.`);
    }
    const target = isFilePath(path) ? targetOf(path) : STANDARD_STREAM;
    if (targets.has(target)) throw new Error(`${option} needs a file of its own.`);
    targets.add(target);
  }
}
