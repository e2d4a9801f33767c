import { expect, it } from 'vitest';
import * as regression from '../../dist/regression/index.js';
import { Random } from '../../harness/random.js';
import { dataOf, readRows, rowsOf } from '../../harness/tables.js';
import { outlierTrial } from '../../harness/trials.js';
import { expectClose } from '../support/expect.js';
import { cpu } from './support.js';

const { distributionOutliers, fit, outliers } = regression;
const alarmsIn = ({ p }) => p.filter((value) => value < 0.05).length / p.length;

it('finds spoilt rows in a real table', async () => {
  const sectors = [
    'construction',
    'manufacturing',
    'retail_trade',
    'information',
    'financial_activities',
    'government',
  ];
  const jobs = dataOf(readRows('node_modules/vega-datasets/data/us-employment.csv'), sectors, []);
  expect(Math.min(...(await outlierTrial(regression, jobs, 1)).aucs)).toBeGreaterThan(0.95);
});

it.each([
  [5, 600],
  [300, 400],
])('has a calibrated p for %i parts with zeros, and names a wrong part', async (parts, rows) => {
  const random = new Random(parts);
  const size = Array.from({ length: 2 * rows }, () => random.normal());
  const x = size.flatMap((value) =>
    Array.from({ length: parts }, (_, part) =>
      part < 2
        ? 50 * Math.exp(0.1 * random.normal())
        : Math.floor(Math.exp(1 + (part % 2) * 0.3 * value + random.normal())),
    ),
  );
  const data = { parts: Array.from({ length: parts }, (_, i) => `${i}`), x, predictors: { size } };
  const [training, held] = [0, 1].map((half) =>
    rowsOf(
      data,
      [...size.keys()].filter((row) => row % 2 === half),
    ),
  );
  const model = await fit(training, { close: true });
  expectClose([alarmsIn(await outliers(model, held, { close: true }))], [0.05], 0.03);
  const { p, part, observed, expected } = await outliers(
    model,
    { ...held, x: held.x.with(1, 8 * held.x[1]) },
    { close: true },
  );
  expect([p[0] < 0.01, part[0], observed[0] > expected[0]]).toEqual([true, 1, true]);
});

it.each([
  [[0, 0]],
  [[0, -9]],
  [[0, 1, -1, -Infinity]],
  [[0, 0, -30, -30, -300]],
  [Array.from({ length: 200 }, (_, i) => -5 * i)],
])("has a calibrated p for a CC's own draws: case %#", async (eta) => {
  const batch = { parts: eta.length, eta };
  const x = await cpu.sample(batch, { count: 4000, seed: 2 });
  expectClose([alarmsIn(await distributionOutliers({ ...batch, x }))], [0.05], 0.02);
});

it("scores by the CC's own variances, with each row's parameters", async () => {
  const { score, p, part } = await distributionOutliers(
    { parts: 3, lambda: [1, 1, 1, 1, 1, 0], x: [0, 6, 0, 1, 1, 1] },
    { close: true },
  );
  // Each part of the uniform distribution has mean 1/3 and variance 1/18.
  expectClose(score, [2, Infinity], 1e-9);
  expect([[...part], p[1]]).toEqual([[1, 2], 1e-300]);
});

it.each([3, 30])('finds nothing among equal rows of %i parts, and finds one row that differs', async (count) => {
  const parts = Array.from({ length: count }, (_, i) => `${i}`);
  const x = Array.from({ length: 50 * count }, (_, at) => at % count);
  const scored = async (data) => (await outliers(await fit(data, { close: true }), data, { close: true })).p;
  expect(Math.min(...(await scored({ parts, x })))).toBeGreaterThan(0.9);
  const [odd, ...others] = await scored({ parts, x: x.with(1, 10) });
  expect([odd < 0.05, Math.min(...others) > 0.1]).toEqual([true, true]);
});

const manyRows = () => {
  const random = new Random(3);
  const [eta, x] = [random.floats(4 * 500, -3, 3), random.floats(4 * 500, 0, 1)].map((values) => [...values]);
  return {
    batch: { parts: 4, eta, x },
    data: { parts: ['a', 'b', 'c', 'd'], x, predictors: { u: eta.slice(0, 500) } },
  };
};

it.each([1, 5, 499, 1000])('gives the %i most unusual rows, as it would among all', async (top) => {
  const { batch, data } = manyRows();
  const model = await fit(data, { close: true });
  for (const find of [(options) => distributionOutliers(batch, options), (options) => outliers(model, data, options)]) {
    const all = await find({ close: true });
    const rows = all.row.toSorted((a, b) => all.score[b] - all.score[a]).slice(0, top);
    const picked = Object.entries(all).map(([name, values]) => [
      name,
      values.constructor.from(rows, (row) => values[row]),
    ]);
    expect(await find({ close: true, top })).toEqual(Object.fromEntries(picked));
  }
});

it('puts the earlier of equally unusual rows first', async () => {
  const x = [0.5, 0.5, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1];
  expect([...(await distributionOutliers({ parts: 2, lambda: [1, 0], x }, { top: 3 })).row]).toEqual([0, 1, 3]);
});

it('takes moments that have been evaluated, and refuses those of other rows', async () => {
  const { batch, data } = manyRows();
  const [model, close] = [await fit(data, { close: true }), true];
  const moments = await cpu.evaluate(batch, ['mean', 'variance'], { close });
  expect(await distributionOutliers(batch, { close, moments })).toEqual(await distributionOutliers(batch, { close }));
  const { mean } = await regression.predict(model, data, { close });
  expect(await outliers(model, data, { close, moments: { mean } })).toEqual(await outliers(model, data, { close }));
  await expect(outliers(model, data, { close, moments: { mean: mean.slice(4) } })).rejects.toThrow(
    'moments.mean must hold 2000 values; got 1996.',
  );
  await expect(distributionOutliers(batch, { close, moments: { mean } })).rejects.toThrow(/moments.variance must/);
  await expect(distributionOutliers(batch, { close, top: 0 })).rejects.toThrow(/top must be a whole number/);
});
