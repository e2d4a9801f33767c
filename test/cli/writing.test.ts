import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, it, vi } from 'vitest';
import { COMMAND, contcat, cwd } from '../support/command.js';
import { CLEAN, MODEL, SCORES, score } from './support.js';

it('keeps cells as typed, keeps formulas as text, and overwrites no column', () => {
  const cells = [
    '007',
    '12345678901234567890',
    '-1.5e3',
    '+44',
    '-1\u00a0234,5',
    'two\nlines, "quoted"',
    '=1+1',
    '@SUM(A1)',
    '-2+3',
    '+cmd',
    '=1\n+1',
  ];
  const { rows } = score(
    Papa.unparse([['Log_Likelihood', 'sand', 'silt', 'clay'], ...cells.map((cell) => [cell, 1, 2, 3])]),
  );
  expect(rows.map(([cell]) => cell)).toEqual([
    'Log_Likelihood',
    ...cells.map((cell, i) => (i < 6 ? cell : `'${cell}`)),
  ]);
  expect(rows[0].at(-1)).toBe('log_likelihood_2');
});

it('writes a file with decimal commas as its spreadsheet would', () => {
  expect(score('site;sand;silt;clay\nA;1200;30,5;0\n').stdout).toBe(
    `site;sand;silt;clay;log_likelihood\nA;1200;30,5;0;${`${SCORES[0]}`.replace('.', ',')}\n`,
  );
});

describe('--out', () => {
  const long = `${CLEAN}${'C,1,2,3\n'.repeat(200_000)}`;
  const shell = (after, before = '') =>
    execSync(`${before} "${process.execPath}" "${COMMAND}" score in.csv ${MODEL.join(' ')} ${after}`, {
      cwd,
      stdio: 'pipe',
    });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');

  it('appears whole, or leaves the old file as it was', () => {
    score(CLEAN, [...MODEL, '--out', 'out.csv']);
    const { status, stderr } = score(`${long}D,x,2,3\n`, [...MODEL, '--out', 'out.csv']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('line 200004')]);
    expect([readdirSync(cwd), read('out.csv')]).toEqual([['in.csv', 'out.csv'], score(CLEAN).stdout]);
  });

  it('leaves the old file as it was if the disk has no room', () => {
    score(CLEAN, [...MODEL, '--out', 'out.csv']);
    writeFileSync(join(cwd, 'in.csv'), long);
    const before = read('out.csv');
    expect(() => shell('--out out.csv', 'ulimit -f 100;')).toThrow('contcat: out.csv: file too large.');
    expect([readdirSync(cwd), read('out.csv')]).toEqual([['in.csv', 'out.csv'], before]);
  });

  it.each(['tsv', 'csv.gz', 'parquet', 'feather'])('writes .%s, which is read again', (extension) => {
    score(CLEAN.replace('A', '007'), [...MODEL, '--out', `out.${extension}`]);
    const { rows } = contcat(['score', '-', ...MODEL], { input: readFileSync(join(cwd, `out.${extension}`)) });
    expect(rows[1]).toEqual(['007', '1200', '30.5', '0', `${SCORES[0]}`, `${SCORES[0]}`]);
  });

  it('writes the parts as numbers in a format that has types, and other cells as typed', () => {
    score('id;sand;silt;clay\n007;1.200;30,5;0\n', [...MODEL, '--out', 'out.jsonl']);
    expect(JSON.parse(read('out.jsonl'))).toEqual({
      id: '007',
      sand: 1200,
      silt: 30.5,
      clay: 0,
      log_likelihood: SCORES[0],
    });
  });

  it.each([
    ['out.xlsx', '.xlsx is not written'],
    ['none/out.csv', 'none/out.csv: no such file or directory'],
    ['.', 'is a folder'],
  ])('refuses %s', (out, message) => {
    expect([score(CLEAN, [...MODEL, '--out', out]).stderr, readdirSync(cwd)]).toEqual([
      expect.stringContaining(message),
      ['in.csv'],
    ]);
  });

  it('never replaces the input', () => {
    expect(score(CLEAN, [...MODEL, '--out', './in.csv']).stderr).toContain('--out is the input file');
    expect(() => shell('>> in.csv')).toThrow('standard output is the input file');
    expect(read('in.csv')).toBe(CLEAN);
  });

  it('leaves nothing behind on Ctrl-C', async () => {
    const child = spawn(process.execPath, [COMMAND, 'score', '-', ...MODEL, '--backend', 'cpu', '--out', 'out.csv'], {
      cwd,
    });
    await new Promise((written) => child.stdin.write(long, written));
    await vi.waitUntil(() => readdirSync(cwd).length > 0, 30_000);
    child.kill('SIGINT');
    expect([await once(child, 'exit'), readdirSync(cwd)]).toEqual([[null, 'SIGINT'], []]);
  });

  it('is not needed for a pipe that closes early, which ends the run quietly', () => {
    writeFileSync(join(cwd, 'in.csv'), long);
    shell('2>errors | head -n 1');
    expect(read('errors')).toBe('');
  });
});

it('appends to a file behind /dev/stdout', () => {
  writeFileSync(join(cwd, 'log'), 'earlier\n');
  execSync(`node ${COMMAND} sample --lambda 1,2 --seed 1 --out /dev/stdout >> log`, { cwd, stdio: 'ignore' });
  expect(readFileSync(join(cwd, 'log'), 'utf8')).toMatch(/^earlier\nx1,x2\n/);
});
