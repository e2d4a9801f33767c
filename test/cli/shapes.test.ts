import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { contcat, cwd } from '../support/command.js';
import { expectClose } from '../support/expect.js';
import { CLEAN, MODEL, scoresOf } from './support.js';

const IOWA = resolve('node_modules/vega-datasets/data/iowa-electricity.csv');
const LONG = ['--long', 'year,source,net_generation'];

it("scores and fits Iowa's electricity as it is, and the model remembers its shape", () => {
  expect(contcat(['fit', IOWA]).stderr).toContain(`pass ${LONG.join(' ')}.`);
  const { rows, scores } = contcat(['score', IOWA, ...LONG, '--lambda', '3,2,1']);
  expect([rows.length, rows[1].slice(0, 4)]).toEqual([18, ['2001-01-01', '35361', '3853', '1437']]);
  expectClose([scores[0]], scoresOf({ lambda: [3, 2, 1], x: [35361, 3853, 1437] }), 0);
  expect(contcat(['fit', IOWA, ...LONG, '--top', '1', '--save', 'model.json']).status).toBe(0);
  expect(contcat(['score', IOWA, '--model', 'model.json']).rows[1].slice(0, 3)).toEqual([
    '2001-01-01',
    '35361',
    '5290',
  ]);
});

it.each(['in.csv', '-'])('takes zeros, bounds and the largest parts from %s', (path) => {
  const input = 'id,a,b,c,d\nP,5,3,-,<1\nQ,6,2,1,\n';
  writeFileSync(join(cwd, 'in.csv'), input);
  const options = ['--zero', '-,blank', '--below-limit', '0.5', '--top', '2', '--lambda', '1,2,3'];
  expectClose(
    contcat(['score', path, ...options], { input }).scores,
    scoresOf({ lambda: [1, 2, 3], x: [5, 3, 0.5, 6, 2, 1] }),
    0,
  );
});

it('reads a partitioned folder or several files, and never writes over one of them', () => {
  for (const year of [9, 10]) {
    mkdirSync(join(cwd, `soils/year=${year}`), { recursive: true });
    writeFileSync(join(cwd, `soils/year=${year}/part.csv`), CLEAN);
  }
  writeFileSync(join(cwd, 'soils/_SUCCESS'), '');
  const { rows, stdout } = contcat(['score', 'soils', ...MODEL]);
  expect(rows.map((cells) => cells[4])).toEqual(['year', '9', '9', '10', '10']);
  const files = ['soils/year=9/part.csv', 'soils/year=10/part.csv'];
  expect(contcat(['score', ...files, ...MODEL]).stdout).toBe(stdout);
  expect(contcat(['score', 'soils', ...MODEL, '--out', files[1]]).stderr).toContain('--out is the input file');
  expect(contcat(['score', 'soils', files[0], ...MODEL]).stderr).toContain('named twice');
});
