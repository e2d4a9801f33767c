import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';
import { afterEach, beforeEach } from 'vitest';

export const COMMAND = resolve('dist/cli/contcat.js');

/** Each test's own folder. */
export let cwd;
beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), 'contcat-'));
});
afterEach(() => rmSync(cwd, { recursive: true }));

export function contcat(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
  });
  const rows = Papa.parse(stdout.trimEnd(), { delimiter: /^.*;log_likelihood\n/.test(stdout) ? ';' : ',' }).data;
  return { status, stdout, stderr, rows, scores: rows.slice(1).map((cells) => Number(cells.at(-1).replace(',', '.'))) };
}
