import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DOMParser } from 'linkedom';
import { expect, it } from 'vitest';
import { fit, outliers, predict } from '../../dist/regression/index.js';
import { contcat, cwd } from '../support/command.js';
import { expectClose } from '../support/expect.js';
import { dataFolder, fieldOf, randomWeights, sample } from './support.js';

const {
  x,
  predictors: { z0, site },
} = await sample(40);
const weights = randomWeights(40);
const data = { parts: ['sand', 'silt', 'clay'], x, predictors: { depth: z0, site } };
const TABLE = `sand,silt,clay,depth,site,n\n${site.map((level, row) => `${x.subarray(3 * row, 3 * row + 3)},${z0[row]},${level},${weights[row]}\n`).join('')}`;
const FIT = ['--parts', 'sand:clay', '--predictors', 'depth,site'];

function run(command, contents, ...args) {
  writeFileSync(join(cwd, 'in.csv'), contents);
  return contcat([command, 'in.csv', '--backend', 'cpu', ...args]);
}

it("fit prints the library's result as JSON, also from a file as people save it", async () => {
  const expected = await fit({ ...data, weights }, { reference: 'silt', ridge: 0.5 });
  for (const table of [TABLE, `Soils\n\n${TABLE.replaceAll(',', '; ').replaceAll('.', ',')}`]) {
    const printed = JSON.parse(
      run('fit', table, ...FIT, '--weights', 'N', '--reference', 'SILT', '--ridge', '0.5', '--json').stdout,
    );
    expect(printed).toMatchObject({ logLikelihood: expected.logLikelihood, coefficients: expected.coefficients });
  }
});

it('fit prints effects, tests and spreads, and the coefficients if asked', async () => {
  const table = TABLE.replace(/^[^,]*(?=.*north)/gm, '0');
  const { stdout, stderr } = run('fit', table, ...FIT, '--folds', '4');
  expect(stdout).toMatch(
    /\n {2}site=north +sand +-0\.\d+ +-0\.\d+ +-0\.\d+ +\d.*\n {2}site +[\d.e-]+ +east\n.*spread\n.*in 4 folds/s,
  );
  expect([stdout.includes('Coefficients'), stderr.includes('"sand" (site=north)')]).toEqual([false, true]);
  expect(run('fit', table, ...FIT, '--coefficients').stdout).toMatch(
    /against "clay".*sand +site=north +-\d+ +- +-\n.*not a log-ratio/s,
  );
});

it('fit takes a formula in any letter case, with a link, a baseline and clusters', async () => {
  const formula = 'Site * depth + factor(n)';
  const args = ['--formula', formula, '--link', 'logit', '--baseline', 'SITE=south', '--cluster', 'plot'];
  const table = TABLE.split('\n')
    .map((line, i) => line && `${line},${i === 0 ? 'plot' : `p${i >> 1}`}`)
    .join('\n');
  const expected = await fit(
    {
      ...data,
      predictors: { Site: site, depth: z0, n: weights },
      clusters: site.map((_, row) => `p${(row + 1) >> 1}`),
    },
    { formula, link: 'logit', baselines: { Site: 'south' } },
  );
  const { effects, tests } = JSON.parse(run('fit', table, ...args, '--json', '--save', 'model.json').stdout);
  expect([effects, tests]).toEqual([expected.effects, expected.tests]);
  const { rows } = run('predict', table, '--model', 'model.json', '--outputs', 'interval');
  const { mean, lower, upper } = await predict(
    expected,
    { predictors: { Site: site, depth: z0, n: weights } },
    { interval: true },
  );
  expect(rows[0].slice(-7)).toEqual([
    'mean_clay',
    'lower_sand',
    'lower_silt',
    'lower_clay',
    'upper_sand',
    'upper_silt',
    'upper_clay',
  ]);
  expect(rows[1].slice(-9).map(Number)).toEqual([mean, lower, upper].flatMap((values) => [...values.slice(0, 3)]));
  expect(contcat(['sample', '--model', 'model.json']).status).toBe(0);
});

it('predict holds rows at the edge of the data, says how many, and names the line of a bad value', () => {
  const dated = TABLE.replace(/-?[\d.e-]+(?=,[a-z]+,\d$)/gm, (depth) => `${2010 + Math.round(2 * depth)}-06-30`);
  run('fit', dated, '--parts', 'sand:clay', '--predictors', 'depth', '--save', 'model.json');
  const future = 'depth\n2010-01-01\n2030-01-01\n2040-01-01\n';
  const [held, free] = [[], ['--extrapolate']].map((args) => run('predict', future, '--model', 'model.json', ...args));
  expect([held.scores[0], held.scores[1], free.scores[1] === free.scores[2]]).toEqual([
    free.scores[0],
    held.scores[2],
    false,
  ]);
  expect([held.stderr, free.stderr].map((text) => text.includes('2 rows lay beyond'))).toEqual([true, false]);
  expect(run('predict', `${future}soon\n`, '--model', 'model.json').stderr).toContain(
    'line 5: "depth" is "soon"; expected a date',
  );
});

it('score alone fits the table, also from a pipe, and lists the spoilt row first', async () => {
  const amounts = site.map((_, row) => [60 + 2 * z0[row], 30 + (row % 3), row === 7 ? 100 : 10 + (row % 2)]);
  const input = `a,b,c\n${amounts.join('\n')}\n`;
  const own = { parts: ['a', 'b', 'c'], x: amounts.flat() };
  const { p } = await outliers(await fit(own, { close: true }), own, { close: true });
  for (const { scores, stderr } of [
    run('score', input, '--outputs', 'outlier_p'),
    contcat(['score', '-', '--outputs', 'outlier_score,outlier_p'], { input }),
  ]) {
    expectClose(scores, p, 1e-12);
    expect(stderr).toMatch(/ p\n.* line 9: "c" is 5\d.*%, expected 1\d/);
  }
  expect(run('score', input, '--top', '1', '--outputs', 'mean').rows[0].at(-1)).toBe('mean_other');
});

it('scores with a model of format version 1', () => {
  const { status, stderr } = run(
    'score',
    'sand,silt,clay,depth,shore\n1,2,3,30,west\n3,2,1,20,east\n',
    '--model',
    resolve('test/fixtures/model-version-1.json'),
  );
  expect([status, stderr]).toEqual([0, expect.stringMatching(/CC's own spread.*format version 1/s)]);
});

it('predict and score apply a saved model, with its columns in any order', async () => {
  run('fit', TABLE, ...FIT, '--save', 'model.json');
  const { mean, logLikelihood } = await predict(await fit(data), data);
  const reversed = TABLE.replace(/^.+$/gm, (line) => line.split(',').reverse().join());
  const { rows } = run('predict', reversed, '--model', 'model.json');
  expect(rows[0].slice(-3)).toEqual(['mean_sand', 'mean_silt', 'mean_clay']);
  expectClose(
    rows.slice(1).flatMap((cells) => cells.slice(-3).map(Number)),
    mean,
    0,
  );
  for (const parts of [[], ['--parts', 'clay:sand']])
    expectClose(run('score', reversed, '--model', 'model.json', ...parts).scores, logLikelihood, 0);
  expect(run('predict', TABLE.replace('east', 'west'), '--model', 'model.json').stderr).toContain(
    'line 3, column "site": the fit did not see the level "west"',
  );
  expect(run('predict', TABLE.replace('depth', 'height'), '--model', 'model.json').stderr).toContain(
    'no column "depth"',
  );
  expect(run('predict', TABLE, '--model', 'model.json', '--out', 'model.json').stderr).toContain('--out is the model');
});

it('takes numbers as levels if asked, and predicts every row without predictors', () => {
  const printed = JSON.parse(
    run('fit', TABLE, '--parts', 'sand:clay', '--predictors', 'n', '--categorical', 'n', '--json').stdout,
  );
  expect(fieldOf(printed, 'term').slice(0, 4)).toEqual(['intercept', 'n=1', 'n=2', 'n=3']);
  expect(run('fit', TABLE.replaceAll('north', 'NA'), ...FIT, '--categorical', 'site', '--save', 'na.json').status).toBe(
    0,
  );
  expect(run('predict', TABLE.replaceAll('north', ' NA'), '--model', 'na.json').status).toBe(0);
  run('fit', TABLE, '--parts', 'sand:clay', '--save', 'model.json');
  expect(new Set(run('predict', TABLE, '--model', 'model.json').scores.map(Number.isFinite))).toEqual(new Set([true]));
});

it('keeps the order of predictors whose names are numbers', () => {
  const { stdout } = run(
    'fit',
    TABLE.replace('depth,site,n', '2020,site,1990'),
    '--predictors',
    '2020,site,1990',
    '--json',
  );
  expect(JSON.parse(stdout).terms.filter((term) => !term.startsWith('site'))).toEqual(['intercept', '2020', '1990']);
});

it('fits parts as rows with predictors from a second file, and writes the coefficients as a table', async () => {
  const names = site.map((_, row) => `S${row}`);
  const byPart = data.parts.map((part, i) => `${part},${names.map((_, row) => x[3 * row + i])}\n`);
  writeFileSync(
    join(cwd, 'meta.tsv'),
    `id\tdepth\tsite\n${names
      .map((name, row) => `${name}\t${z0[row]}\t${site[row]}\n`)
      .reverse()
      .join('')}`,
  );
  const { rows } = run(
    'fit',
    `part,${names}\n${byPart.join('')}`,
    '--transpose',
    '--metadata',
    'meta.tsv',
    '--predictors',
    'depth,site',
    '--format',
    'csv',
    '--coefficients',
  );
  expect(rows[0]).toEqual(['part', 'term', 'estimate', 'se', 'z', 'p', 'model_se']);
  expectClose(
    rows.slice(1).map((cells) => Number(cells[2])),
    fieldOf(await fit(data), 'estimate'),
    0,
  );
});

it('writes the effects as a table', async () => {
  const [header, first] = run('fit', TABLE, ...FIT, '--format', 'csv').rows;
  const [effect] = (await fit(data)).effects;
  expect([header, first]).toEqual([Object.keys(effect), Object.values(effect).map(String)]);
});

it('names a better reference if the last part costs the standard errors', () => {
  const table = TABLE.replace(/[^,]*(?=,[^,]*,north)/g, '0');
  const [, reference] = run('fit', table, ...FIT, '--coefficients').stderr.match(
    /standard errors are withheld.*\n {2}--reference (\w+)/,
  );
  expect(run('fit', table, ...FIT, '--coefficients', '--reference', reference).stderr).not.toContain('withheld');
});

it('plots each effect, and each row in each panel, with names as text', () => {
  const name = '<script>&amp;\u0001';
  run(
    'fit',
    TABLE.replace('silt', name).replaceAll('south', '<b>&'),
    ...FIT,
    '--baseline',
    'site=east',
    '--plot',
    'fit.svg',
  );
  const svg = new DOMParser().parseFromString(readFileSync(join(cwd, 'fit.svg'), 'utf8'), 'image/svg+xml');
  const texts = [...svg.querySelectorAll('text')].map(({ textContent }) => textContent.trim());
  expect([svg.querySelectorAll('circle').length, svg.querySelector('script')]).toEqual([5 * 40 + 9, null]);
  // The triangle's corner has its share after the name.
  expect(texts.filter((text) => /^<script>&amp;\s*(100%)?$/.test(text)).length).toBe(5);
  expect(texts.filter((text) => text === 'site=<b>&').length).toBe(1);
});

it("draws from a model for each row of a file, around that row's mean", async () => {
  run('fit', TABLE, ...FIT, '--save', 'model.json');
  const { mean } = await predict(await fit(data), { predictors: { depth: [-1, 1], site: ['east', 'north'] } });
  const { rows, scores } = run(
    'sample',
    'depth,site\n-1,east\n1,north\n',
    '--model',
    'model.json',
    '--count',
    '10000',
    '--seed',
    '1',
  );
  const average = (values) => values.reduce((a, b) => a + b) / values.length;
  expect([rows[0].at(-1), rows[10_000][1], rows[10_001][1]]).toEqual(['sample_clay', 'east', 'north']);
  // A share's standard deviation is below 0.3, so this is over four standard errors.
  for (const row of [0, 1])
    expect(Math.abs(average(scores.slice(10_000 * row, 10_000 * (row + 1))) - mean[3 * row + 2])).toBeLessThan(0.012);
  expect(contcat(['sample', '--model', 'model.json']).rows[0]).toEqual(data.parts);
});

it.for([
  ['ArcticLake.csv', '--predictors depth', 39, 3],
  ['BudgetUK.csv', '--predictors totexp:children', 1519, 6],
  ['HoC-GE2017-constituency-results.csv', '--predictors electorate', 650, 13],
  ['election-test.csv', '--predictors electorate_z:seat_type', 141, 5],
  ['Hydrochem.txt', '--parts H:TOC --predictors River', 485, 14],
  ['ravel/taxatable.txt', '--transpose --metadata ravel/mapping-orig.txt', 394, 305],
])('fits %s as it is', ([name, args, rows, parts], context) => {
  const printed = JSON.parse(contcat(['fit', name, ...args.split(' '), '--json'], { cwd: dataFolder(context) }).stdout);
  expect([printed.rows, printed.parts.length]).toEqual([rows, parts]);
});

it.each([
  [`${TABLE}1,2,3,NA,east,1\n`, FIT, 'line 42, column "depth": "NA" is not a number'],
  [`${TABLE}1,2,3,4,NA,1\n`, FIT, 'line 42, column "site": the value is missing'],
  [`${TABLE}1,2,3,4,7,1\n`, FIT, 'line 42, column "site": "7" is a number, and the column also has text'],
  [`${TABLE}1,-2,3,4,east,1\n`, FIT, 'line 42, column "silt": the value is -2'],
  [`${TABLE}1,2,3,4,east,-1\n`, [...FIT, '--weights', 'n'], 'line 42, column "n": the value is -1'],
  [TABLE.replace(/\d$/gm, '1'), ['--parts', 'sand:clay', '--predictors', 'n'], 'the column "n" is constant'],
  [TABLE, ['--parts', 'sand:clay', '--predictors', 'clay'], 'in both --parts and --predictors'],
  [TABLE, [...FIT, '--reference', 'depth'], '--reference must be one of --parts'],
  [TABLE, [...FIT, '--formula', 'depth'], 'only one of --predictors and --formula'],
  [
    TABLE,
    ['--parts', 'sand:clay', '--formula', 'log(n)'],
    `line ${weights.indexOf(0) + 2}: the column "n" is 0, for which "log(n)" is -Infinity`,
  ],
  [TABLE, [...FIT, '--baseline', 'site=west'], 'has no level "west" to be its baseline. It has "east"'],
  [TABLE, [...FIT, '--cluster', 'site', '--folds', '4'], '--folds must be at most the number of clusters, 3'],
  [TABLE, [...FIT, '--frequency-weights'], '--frequency-weights needs --weights'],
  [TABLE, [...FIT, '--save', 'in.csv'], '--save is the input file'],
  [TABLE, [...FIT, '--save', 'a.svg', '--plot', 'a.svg'], '--plot needs a file of its own'],
  ['sand,silt,clay,depth,site\n', FIT, 'the table has no rows'],
])('fit stops with the place and cause: case %#', (table, args, message) => {
  expect(run('fit', table, ...args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
  expect(readFileSync(join(cwd, 'in.csv'), 'utf8')).toBe(table);
});
