import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SHADERS = fileURLToPath(new URL('../shaders', import.meta.url));
export const LIBRARY = join(SHADERS, 'lib');
export const IMPORT = /^#import ([\w-]+)$/gm;

const limits = readFileSync(new URL('../src/batch/limits.ts', import.meta.url), 'utf8');

/** The name and the literal that the shaders have for each `RowStatus`. */
export const STATUSES = [...limits.match(/RowStatus = \{[^}]*/)[0].matchAll(/^ {2}(\w+): (\d+),/gm)].map(
  ([, name, code]) => [`STATUS_${name}`, `${code}u`],
);

export const pathOf = (name) => join(LIBRARY, `${name}.wgsl`);

/** Without comments or empty lines. */
export function read(path) {
  return readFileSync(path, 'utf8')
    .replace(/ *\/\/.*$/gm, '')
    .replace(/\n+/g, '\n');
}

/** The names of all that a file imports, directly or not, each after its own imports. */
export function importsOf(path) {
  const direct = [...read(path).matchAll(IMPORT)].map(([, name]) => name);
  return [...new Set(direct.flatMap((name) => [...importsOf(pathOf(name)), name]))];
}

/** A file after all that it imports. */
export function readWithImports(path) {
  return [...importsOf(path).map(pathOf), path].map(read).join('\n');
}
