import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dawnEnvironment } from '../../harness/dawn.js';
import { evaluateSync } from '../../src/index.js';
import { contcat, cwd } from '../support/command.js';
import { expectClose } from '../support/expect.js';
import { CLEAN, MODEL, SCORES, score, scoresOf } from './support.js';

it('adds log_likelihood to the columns, in float64, and reports on standard error', () => {
  const { status, stdout, stderr } = score(CLEAN);
  expect([status, stdout]).toEqual([
    0,
    `site,sand,silt,clay,log_likelihood\nA,1200,30.5,0,${SCORES[0]}\nB,5,5,90,${SCORES[1]}\n`,
  ]);
  expect(stderr).toContain(`Total log-likelihood: ${Number((SCORES[0] + SCORES[1]).toPrecision(12))}`);
});

it('finds the parts, and says nothing but which they are and the summary', () => {
  const { stderr } = contcat(['score', '-', '--lambda', '0.2,0.3,0.5'], { input: CLEAN });
  expect(stderr.split('\n')).toEqual([
    'Took 3 columns as the parts: "sand", "silt", "clay".',
    'Scored 2 rows (cpu, float64), each closed to sum to 1.',
    expect.stringContaining('Total log-likelihood'),
    `Mean log-likelihood: ${Number(((SCORES[0] + SCORES[1]) / 2).toPrecision(12))}`,
    "Most unusual, against the CC's own spread:",
    expect.stringMatching(/^ +score +p$/),
    expect.stringMatching(/ line 2, "A": "sand" is 97.5%, expected 29.\d%$/),
    expect.stringMatching(/ line 3, "B": "clay" is 90%/),
    '',
  ]);
});

it('adds other outputs', () => {
  const outputs = ['logNormalizer', 'mean', 'covariance'];
  const expected = evaluateSync({ parts: 3, lambda: [0.2, 0.3, 0.5] }, outputs);
  const [names, , second] = score(CLEAN, [...MODEL, '--outputs', 'log_normalizer,mean,covariance']).rows;
  expect([names[5], names[6], names[10]]).toEqual(['log_normalizer', 'mean_sand', 'covariance_sand_silt']);
  expectClose(
    second.slice(5).map(Number),
    outputs.flatMap((name) => [...expected[name]]),
    1e-14,
  );
});

it('scores standard input on the GPU in Node, and exits', async () => {
  const { status, scores, stderr } = contcat(['score', '-', ...MODEL, '--backend', 'webgpu'], {
    input: CLEAN,
    env: await dawnEnvironment(),
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining('webgpu, float32')]);
  expectClose(scores, SCORES, 4e-6);
});

it('takes ranges, and the parameters of each row from columns', () => {
  const table = 'a,b,c,p,q,r\n1,0,3,0.5,-Inf,2\n1,1,1,1,2,3\n';
  const x = [1, 0, 3, 1, 1, 1];
  expectClose(
    score(table, ['--parts', 'a:c', '--eta-columns', 'p:r']).scores,
    scoresOf({ x, eta: [0.5, -Infinity, 2, 1, 2, 3] }),
    0,
  );
  const weighted = score(table.replace('-Inf', '0'), ['--parts', 'a,b:c', '--lambda-columns', 'p:r']);
  expectClose(weighted.scores, scoresOf({ x, lambda: [0.5, 0, 2, 1, 2, 3] }), 0);
});

// The House of Commons Library's results of the 2019 general election by constituency (CBP-8749), if given by path.
it.for([
  ['cpu', 1e-9, 1e-7],
  ['webgpu', 5e-5, 0.03],
])('scores the 2019 election with --backend %s', async ([backend, rowTolerance, totalTolerance], context) => {
  if (!process.env.CC_DATA) context.skip('CC_DATA does not name a folder of outside data.');
  const path = resolve(process.env.CC_DATA, 'HoC-GE2019-results-by-constituency-csv.csv');
  const lambda = '0.436,0.321,0.115,0.02,0.027,0.039,0.005,0.008,0.006,0.004,0.003,0.004,0.012';
  const args = ['score', path, '--parts', 'con:other', '--lambda', lambda, '--backend', backend];
  const { rows, scores } = contcat(args, { env: await dawnEnvironment() });
  expect([rows[1][2], scores.length]).toEqual(['Aberavon', 650]);
  expectClose([scores[0]], [21.994401857], rowTolerance);
  expectClose([scores.reduce((a, b) => a + b)], [14517.2380076], totalTolerance);
});

describe('a file that is large enough for threads', () => {
  const rowAt = (row) =>
    `${'a long name '.repeat(20)}${row},${1 + (row % 7)},${1 + (row % 11)},${1 + (row % 13)},${row}\n`;
  const table = (count) =>
    `site,sand,silt,clay,depth\n${Array.from({ length: count }, (_, row) => rowAt(row)).join('')}`;

  /** Standard input has no size, so the command's own thread computes its results. */
  function expectAsFromPipe(input, args) {
    writeFileSync(join(cwd, 'in.csv'), input);
    const [file, pipe] = [contcat(['score', 'in.csv', ...args]), contcat(['score', '-', ...args], { input })];
    expect(file.stderr).toBe(pipe.stderr.replaceAll('standard input', 'in.csv'));
    expect(file.stdout === pipe.stdout).toBe(true);
    return file;
  }

  it('gets the same results, summary and count of rows beyond the fit', () => {
    contcat(['fit', '-', '--parts', 'sand:clay', '--predictors', 'depth', '--save', 'model.json'], {
      input: table(300),
    });
    const { stderr } = expectAsFromPipe(table(18_000), ['--model', 'model.json', '--outputs', 'outlier_p']);
    expect(stderr).toMatch(/Scored 18000 rows.*\n\d+ rows lay beyond/s);
  });

  it("names the engine's fault by its line, and not a later fault of the file", () => {
    const input = `${table(18_000).replace(',17500\n', ',1e300\n')}last,x,1,1,1\n`
      .replaceAll('\n', ',1\n')
      .replace(',1\n', ',rest\n');
    const { stderr } = expectAsFromPipe(input, ['--parts', 'sand,silt', '--eta-columns', 'depth,rest']);
    expect(stderr).toContain('line 17502: eta');
  });
});
