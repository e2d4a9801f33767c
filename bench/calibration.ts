// npm run calibration: whether the regression's tests, intervals and outlier scores hold their levels, in long seeded trials.
// CC_DATA names the folder of the outside data sets.
import { Command } from 'commander';
import type { Random } from '../harness/random.js';
import { readBudgets, readElection, readHydrochem, readParties, readRavel, rowsOf } from '../harness/tables.js';
import {
  byCluster,
  coverage,
  dirichletRows,
  falseAlarms,
  outlierTrial,
  type Rate,
  type Simulation,
  shuffled,
} from '../harness/trials.js';
import type { Column, Data } from '../src/regression/index.js';
import * as regression from '../src/regression/index.js';

const options = new Command('npm run calibration --')
  .option('--trials <count>', 'for each case', Number, 1000)
  .option('--only <pattern>', 'the cases whose names match', (pattern) => new RegExp(pattern, 'i'), /./)
  .parse()
  .opts();

type Cases = Record<string, (random: Random) => Data>;

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const shown = ({ value, given, asked }: Rate): string =>
  given === 0
    ? 'withheld'
    : `${percent(value)}${given < 0.995 * asked ? ` of the ${percent(given / asked)} given` : ''}`;
const print = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
const chosen = <Case>(cases: Record<string, Case>): [string, Case][] =>
  Object.entries(cases).filter(([name]) => options.only.test(name));

function printHeader(...cells: string[]): void {
  console.log();
  print(...cells);
  print(...cells.map(() => '---'));
}

const rowCount = ({ x, parts }: Data): number => x.length / parts.length;
const logNormal = (random: Random): number => Math.exp(random.normal());

function withNoise(data: Data, noise: unknown[], ...kept: string[]): Data {
  return {
    ...data,
    predictors: {
      ...Object.fromEntries(kept.map((name) => [name, data.predictors?.[name] as Column])),
      noise: noise as Column,
    },
  };
}

function permuted(data: Data, name: string, random: Random, ...kept: string[]): Data {
  return withNoise(data, shuffled<unknown>(data.predictors?.[name] as Column, random), ...kept);
}

function drawn(data: Data, draw: (row: number) => unknown, ...kept: string[]): Data {
  return withNoise(
    data,
    Array.from({ length: rowCount(data) }, (_, row) => draw(row)),
    ...kept,
  );
}

function clustered(data: Data, name: string, draw: () => unknown, ...kept: string[]): Data {
  const clusters = data.predictors?.[name] as Column;
  return { ...withNoise(data, byCluster(clusters, draw), ...kept), clusters };
}

function simulatedCases(): Cases {
  const dirichlet = (rows: number, random: Random, precisionOf: (row: number) => number = () => 10): Data => ({
    parts: ['a', 'b', 'c', 'd'],
    x: dirichletRows(new Array(rows).fill([0.5, 0.3, 0.17, 0.03]).flat(), (at) => precisionOf(at >> 2), random),
  });
  return {
    'Dirichlet, 12 rows, two groups': (random) => drawn(dirichlet(12, random), (row) => row % 2 > 0),
    'Dirichlet, 60 rows, log-normal': (random) => drawn(dirichlet(60, random), () => logNormal(random)),
    'Dirichlet, 60 rows, 12 levels': (random) => drawn(dirichlet(60, random), (row) => `${row % 12}`),
    'Dirichlet, 100 rows, a fifth of them twice as spread': (random) =>
      drawn(
        dirichlet(100, random, (row) => (row % 5 ? 80 : 20)),
        (row) => row % 5 > 0,
      ),
    'Dirichlet, 10 clusters, a predictor within them': (random) => {
      const [data, slopes] = [dirichlet(120, random), Array.from({ length: 10 }, () => random.normal())];
      const noise = Array.from({ length: 120 }, () => random.normal());
      const x = Array.from(
        data.x,
        (share, at) => share * (at % 4 ? 1 : Math.exp(0.3 * slopes[(at >> 2) % 10] * noise[at >> 2])),
      );
      return { ...withNoise({ ...data, x }, noise), clusters: noise.map((_, row) => row % 10) };
    },
  };
}

function realCases(folder: string): Cases {
  const [ravel, parties, waters] = [
    readRavel(folder, ['Nugent_score', 'pH', 'Ethnic_Group']),
    readParties(folder),
    readHydrochem(folder),
  ];
  const [election, budgets] = [readElection(folder, 'train'), readBudgets(folder)];
  const someRows = (data: Data, count: number, random: Random): Data =>
    rowsOf(data, shuffled([...new Array(rowCount(data)).keys()], random).slice(0, count));
  const twenty = (random: Random): Data => someRows(waters, 20, random);
  const withChloride = (data: Data): Data => ({
    ...data,
    predictors: { chloride: Array.from({ length: rowCount(data) }, (_, row) => Math.log(data.x[14 * row + 8])) },
  });
  return {
    'Ravel, Nugent score': (random) => permuted(ravel, 'Nugent_score', random),
    'Ravel, two groups': (random) => drawn(ravel, () => random.uniform() < 0.5),
    'Ravel, ethnic group': (random) => permuted(ravel, 'Ethnic_Group', random),
    'Ravel, log-normal': (random) => drawn(ravel, () => logNormal(random)),
    'Ravel, pH, beside Nugent score': (random) => permuted(ravel, 'pH', random, 'Nugent_score'),
    '13 parties, type of seat': (random) => permuted(parties, 'constituency_type', random),
    '13 parties, log-normal': (random) => drawn(parties, () => logNormal(random)),
    '13 parties, electorate, beside country': (random) => permuted(parties, 'electorate', random, 'country_name'),
    '13 parties, by county': (random) => clustered(parties, 'county_name', () => random.normal()),
    '13 parties, two groups by county, beside electorate': (random) =>
      clustered(parties, 'county_name', () => random.uniform() < 0.5, 'electorate'),
    'The election, type of seat': (random) => permuted(election, 'seat_type', random),
    'BudgetUK, 300 rows, spending, beside children': (random) =>
      permuted(someRows(budgets, 300, random), 'totexp', random, 'children'),
    'Hydrochem, 20 rows, two groups': (random) => drawn(twenty(random), (row) => row % 2 > 0),
    'Hydrochem, 20 rows, log-normal': (random) => drawn(twenty(random), () => logNormal(random)),
    'Hydrochem, 20 rows, normal, beside chloride': (random) =>
      drawn(withChloride(twenty(random)), () => random.normal(), 'chloride'),
    'Hydrochem, log-normal': (random) => drawn(waters, () => logNormal(random)),
    'Hydrochem, log-normal by site': (random) => clustered(waters, 'Site', () => logNormal(random)),
    'Hydrochem, by site, beside river': (random) => clustered(waters, 'Site', () => random.normal(), 'River'),
  };
}

const CANONICAL = [
  [2, 0, -3, -12],
  [1, 0, -0.7, 1.5],
  [-1, 0, 1, 3],
];
const LOGIT = [
  [1, 0.5, 0, -1.5],
  [0.4, 0, -0.3, 0.2],
  [-0.4, 0, 0.3, 0.5],
];
const SIMULATIONS: Record<string, Simulation> = {
  'Coverage, canonical link, precision 20': { link: 'canonical', slopes: CANONICAL, rows: 100, precision: 20 },
  'Coverage, canonical link, precision 3': { link: 'canonical', slopes: CANONICAL, rows: 100, precision: 3 },
  'Coverage, logit link, precision 20': { link: 'logit', slopes: LOGIT, rows: 100, precision: 20 },
  'Coverage, logit link, log-normal predictor': {
    link: 'logit',
    slopes: LOGIT,
    rows: 100,
    precision: 20,
    isSkewed: true,
  },
};

function commonest(data: Data, count: number): Data {
  const parts = data.parts.length;
  const totals = data.parts.map((_, part) =>
    Array.from(data.x).reduce((sum, value, at) => sum + (at % parts === part ? value : 0), 0),
  );
  const kept = [...totals.keys()].sort((a, b) => totals[b] - totals[a]).slice(0, count);
  const rows = Array.from({ length: rowCount(data) }, (_, row) => kept.map((part) => data.x[row * parts + part]));
  return { parts: kept.map((part) => data.parts[part]), x: rows.flat() };
}

const folder = process.env.CC_DATA;
if (!folder) console.log('CC_DATA is not set, so the trials on real tables are skipped.');

printHeader('A predictor with no effect', 'Effects', 'Their intervals', 'Whole predictor', 'Coefficients', 'Wald');
for (const [name, dataFrom] of chosen({ ...simulatedCases(), ...(folder && realCases(folder)) }))
  print(name, ...Object.values(await falseAlarms(regression, dataFrom, options.trials)).map(shown));

printHeader('100 Dirichlet rows', 'Effects', 'Worst and best effect', 'Means', 'Forecasts', 'Coefficients');
for (const [name, simulation] of chosen(SIMULATIONS)) {
  const { effects, byEffect, means, forecasts, coefficients } = await coverage(regression, simulation, options.trials);
  const each = byEffect.map(({ value }) => value);
  print(
    name,
    shown(effects),
    [Math.min(...each), Math.max(...each)].map(percent).join(' to '),
    shown(means),
    shown(forecasts),
    shown(coefficients),
  );
}

if (folder) {
  const plain = ({ parts, x }: Data): Data => ({ parts, x });
  const tables = {
    'Outliers, Hydrochem': plain(readHydrochem(folder)),
    'Outliers, BudgetUK': plain(readBudgets(folder)),
    'Outliers, the election': plain(readElection(folder, 'train')),
    "Outliers, Ravel's 40 commonest taxa": commonest(readRavel(folder), 40),
  };
  printHeader(
    'Table',
    'Swapped',
    'One × 10',
    "Row's largest × 0.01",
    "Table's largest × 10",
    'Mean AUC',
    'Ordinary rows at p < 0.05',
  );
  const meanOf = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;
  const byTable: number[] = [];
  for (const [name, data] of chosen(tables)) {
    const runs = await Promise.all(Array.from({ length: 10 }, (_, seed) => outlierTrial(regression, data, seed + 1)));
    const aucs = runs[0].aucs.map((_, i) => meanOf(runs.map((run) => run.aucs[i])));
    byTable.push(meanOf(aucs));
    print(
      name,
      ...[...aucs, meanOf(aucs)].map((auc) => auc.toFixed(3)),
      percent(meanOf(runs.map(({ alarms }) => alarms))),
    );
  }
  if (byTable.length > 0) console.log(`\nThe mean AUC over these tables is ${meanOf(byTable).toFixed(3)}.`);
}
