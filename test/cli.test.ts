import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { describe, expect, it, vi } from 'vitest';
import { dawnEnvironment } from '../harness/dawn.js';
import { createEngine, evaluateSync } from '../src/index.js';
import { COMMAND, contcat, cwd } from './support/command.js';
import { expectClose } from './support/expect.js';

const MODEL = ['--parts', 'sand,silt,clay', '--lambda', '0.2,0.3,0.5'];
const CLEAN = 'site,sand,silt,clay\nA,1200,30.5,0\nB,5,5,90\n';
const scoresOf = (batch) => evaluateSync({ parts: 3, ...batch }, ['logLikelihood'], { close: true }).logLikelihood;
const SCORES = scoresOf({ lambda: [0.2, 0.3, 0.5], x: [1200, 30.5, 0, 5, 5, 90] });

function score(contents, args = MODEL) {
  writeFileSync(join(cwd, 'in.csv'), contents);
  return contcat(['score', 'in.csv', '--backend', 'cpu', ...args]);
}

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

it.each([
  ['skip', [], 'Skipped 1 invalid row'],
  ['keep', [['C', '1', '<0.01', '3', '']], 'Kept 1 invalid row'],
])('--on-invalid %s goes on and counts', (action, kept, message) => {
  const { status, rows, stderr } = score(CLEAN.replace('B', 'C,1,<0.01,3\nB'), [...MODEL, '--on-invalid', action]);
  expect([status, rows.slice(2, -1), Number(rows.at(-1)[4])]).toEqual([0, kept, SCORES[1]]);
  expect(stderr).toMatch(new RegExp(`${message}.*\n.*line 3, column "silt".*\nScored 2 rows`));
});

it.each(['lz4.arrow', 'snappy.parquet', 'survey.xlsx'])('scores %s', (name) => {
  expect(score(readFileSync(`test/table/fixtures/${name}`))).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Scored [23] rows/),
  });
});

it("sample writes the engine's draws for the seed, and reports a seed that it chose", async () => {
  const draws = await (await createEngine({ backend: 'cpu' })).sample(
    { parts: 2, lambda: [1, 3] },
    { count: 20_000, seed: 7 },
  );
  const { rows } = contcat(['sample', '--lambda', '1,3', '--parts', 'a,b', '--count', '20000', '--seed', '7']);
  expect(rows[0]).toEqual(['a', 'b']);
  expectClose(rows.slice(1).flat().map(Number), draws, 0);
  const { stdout, stderr } = contcat(['sample', '--lambda', '1,3']);
  expect(contcat(['sample', '--lambda', '1,3', ...stderr.match(/--seed \d+/)[0].split(' ')]).stdout).toBe(stdout);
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

describe('a file as people save it scores like the clean one', () => {
  it.each(
    Object.entries({
      'semicolons and decimal commas': 'site;sand;silt;clay\nA;1.200;30,5;0\nB;5;5;90\n',
      'every cell quoted, with CRLF': CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll('\n', '\r\n'),
      'UTF-16': iconv.encode(CLEAN, 'utf16'),
      'a title that names the parts': `Shares of sand, silt, clay\n"Survey of 2020\n\n${CLEAN}`,
      'a delimiter after every row but the header': CLEAN.replace(/0\n/g, '0,\n'),
      'grouped digits and percentages': 'site,sand,silt,clay\nA,"1,200",30.5,0\nB,5%,5 %,90%\n',
      'a line break in the first row': CLEAN.replace('A', '"A\nsand"'),
    }),
  )('%s', (_, contents) => {
    const { stderr, scores, rows } = score(contents);
    expect(stderr).toContain('Scored 2 rows');
    expectClose(scores, SCORES, 1e-14);
    expect(rows[0].at(-2)).toBe('clay');
  });

  it.each(['utf8', 'windows-1252'].flatMap((encoding) => ['Ynys Môn', '5 °C', '5 €'].map((name) => [name, encoding])))(
    'keeps %s in %s, alone or amid prose',
    (name, encoding) => {
      for (const prose of ['', 'the soil of the field in the north of the valley,1,2,3\n'.repeat(50)]) {
        expect(score(iconv.encode(`${CLEAN}${prose}${name},1,2,3\n`, encoding)).rows.at(-1)[0]).toBe(name);
      }
    },
  );

  it.each(['utf8', 'windows-1252'])('keeps text in %s that first appears far into the file', (encoding) => {
    const name = 'Côte d’Ivoire, près de la forêt de Taï';
    const { rows } = score(iconv.encode(`${CLEAN}${'a plain site,1,2,3\n'.repeat(40_000)}"${name}",1,2,3\n`, encoding));
    expect([rows.length, rows.at(-1)[0]]).toEqual([40_004, name]);
  });
});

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

describe('bad input stops the run with its place and cause', () => {
  it.each([
    [`${CLEAN}C,1,,3\n`, MODEL, 'in.csv: line 4, column "silt": the cell is empty'],
    [`${CLEAN}"two\nlines",1,2,3\n\nC,1,NA,3\n`, MODEL, 'line 7, column "silt": "NA" is not a number'],
    [`${CLEAN}C,1,0x10,3\n`, MODEL, '"0x10" is not a number'],
    [`${CLEAN}C,1,2,-9999\n`, MODEL, 'line 4, column "clay": the value is -9999'],
    [`${CLEAN}C,0,0,0\n`, MODEL, 'line 4: the composition is all zeros'],
    [`${CLEAN}C,1,2\n`, MODEL, 'line 4: the row has 3 cells and the header has 4'],
    ['sand,silt,clay,note\n1,2,3,\n1,200,30,0,\n', MODEL, 'line 3: the row has 5 cells and the header has 4'],
    ['pH,sand,silt,clay\n"6,5",1.200,3,4\n', MODEL, '"1.200" could mean 1.2 or 1200'],
    [Buffer.from('PK\x03\x04\x14\0\0\0\x08\0\xe9\x91'.repeat(9), 'latin1'), MODEL, 'it cannot be read as xlsx'],
    [Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'.repeat(9), 'latin1'), MODEL, 'this is not a text file'],
    [`${CLEAN}"C,1,2,3\nD,1,2,3\n`, MODEL, 'line 4: a quoted cell is not closed'],
    ['sand;silt;clay\n1.200;3;4\n', MODEL, 'line 2, column "sand": "1.200" could mean 1.2 or 1200. Pass --decimal'],
    ['sand,silt,clay,clay\n1,2,3,4\n', MODEL, 'columns 3 and 4 are both called "clay"'],
    [CLEAN.replace('clay', 'loam'), MODEL, 'no column "clay". The columns are "site", "sand", "silt", "loam"'],
    ['', MODEL, 'the file is empty'],
    [CLEAN, ['--parts', 'clay:sand', '--lambda', '1,1,1'], '"clay" comes after "sand"'],
    [CLEAN, ['--parts', 'sand,sand', '--lambda', '1,1'], 'names the column "sand" twice'],
    [CLEAN, ['--parts', 'sand:clay', '--lambda', '1,1'], '--parts names 3 columns and --lambda has 2'],
    [CLEAN, ['--parts', 'sand:clay', '--lambda', '1,-1,1'], '--lambda: value 2 is -1'],
    [CLEAN, ['--lambda', '1,1,1', '--model', 'model.json'], 'at most one of --lambda'],
  ])('case %#', (contents, args, message) => {
    expect(score(contents, args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('reads a doubtful number as --decimal says', () => {
    const { scores } = score('sand;silt;clay\n1.200;3;4\n', [...MODEL, '--decimal', ',']);
    expectClose(scores, scoresOf({ lambda: [0.2, 0.3, 0.5], x: [1200, 3, 4] }), 0);
  });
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

describe('other shapes of table', () => {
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

  it('writes a file with decimal commas as its spreadsheet would', () => {
    expect(score('site;sand;silt;clay\nA;1200;30,5;0\n').stdout).toBe(
      `site;sand;silt;clay;log_likelihood\nA;1200;30,5;0;${`${SCORES[0]}`.replace('.', ',')}\n`,
    );
  });
});

it('info names the version and both back ends', async () => {
  expect(contcat(['info'], { env: await dawnEnvironment() }).stdout).toMatch(
    /^continuous-categorical \d.*\n--backend auto: .*\n--backend webgpu: webgpu, float32, on \w/,
  );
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

it('appends to a file behind /dev/stdout', () => {
  writeFileSync(join(cwd, 'log'), 'earlier\n');
  execSync(`node ${COMMAND} sample --lambda 1,2 --seed 1 --out /dev/stdout >> log`, { cwd, stdio: 'ignore' });
  expect(readFileSync(join(cwd, 'log'), 'utf8')).toMatch(/^earlier\nx1,x2\n/);
});

it('reads a model that it gzipped, and draws with typed predictors', () => {
  writeFileSync(join(cwd, 'in.csv'), 'a,b,depth\n1,2,1\n2,1,2\n1,1,4\n');
  contcat(['fit', 'in.csv', '--parts', 'a,b', '--predictors', 'depth', '--save', 'model.json.gz']);
  expect(contcat(['sample', 'in.csv', '--model', 'model.json.gz', '--format', 'jsonl']).stdout).toContain('"depth":4,');
});
