import { describe, expect, it } from 'vitest';
import * as regression from '../../dist/regression/index.js';
import { Random } from '../../harness/random.js';
import { readArcticLake, rowsOf } from '../../harness/tables.js';
import { byCluster, coverage, dirichletRows, falseAlarms } from '../../harness/trials.js';
import { expectClose, expectRelative } from '../support/expect.js';
import { dataFolder, sample, zeroed } from './support.js';

const { fit, predict } = regression;
const data = await sample(150);
const { z0, z1, site } = data.predictors;
const figuresOf = ({ effects }, field, term) =>
  data.parts.map((part) => effects.find((effect) => effect.part === part && effect.term === term)[field]);

it.each(['canonical', 'logit'])('has the effects that differences of predict give, under the %s link', async (link) => {
  const table = { ...data, predictors: { z0, size: z1.map(Math.exp), site } };
  const result = await fit(table, { link, formula: 'site * z0 + I(z0^2) + log(size)' });
  const meanAt = async (changed) => {
    const { mean } = await predict(result, { predictors: { ...table.predictors, ...changed } }, { extrapolate: true });
    return data.parts.map((_, part) => mean.reduce((sum, share, at) => sum + (at % 3 === part ? share / 150 : 0), 0));
  };
  const difference = (high, low, step = 1) => high.map((value, part) => (value - low[part]) / step);
  const slope = async (name, move, others) =>
    difference(
      ...(await Promise.all(
        [1e-4, -1e-4].map((by) =>
          meanAt({ ...others, [name]: table.predictors[name].map((value) => move(value, by)) }),
        ),
      )),
      2e-4,
    );
  const [north, east] = ['north', 'east'].map((level) => ({ site: site.map(() => level) }));
  const add = (value, by) => value + by;
  const expected = {
    z0: await slope('z0', add),
    'log(size)': await slope('size', (value, by) => value * Math.exp(by)),
    'site=north': difference(await meanAt(north), await meanAt(east)),
    'site=north:z0': difference(await slope('z0', add, north), await slope('z0', add, east)),
  };
  for (const [term, estimates] of Object.entries(expected))
    expectClose(figuresOf(result, 'estimate', term), estimates, 1e-6);
  expect(result.tests.map(({ predictor }) => predictor)).toEqual(['site', 'z0', 'size', 'site:z0']);
});

it("has, for one factor, the groups' differences with Welch's error", async () => {
  const result = await fit({ ...data, predictors: { site } });
  const [north, east] = ['north', 'east'].map((level) => {
    const shares = site.flatMap((own, row) => (own === level ? data.x[3 * row] : []));
    const mean = shares.reduce((a, b) => a + b) / 50;
    return { mean, variance: shares.reduce((sum, share) => sum + (share - mean) ** 2, 0) / 49 / 50 };
  });
  const [estimate, lower, upper] = ['estimate', 'lower', 'upper'].map(
    (field) => figuresOf(result, field, 'site=north')[0],
  );
  expectClose([estimate], [north.mean - east.mean], 1e-12);
  // Student's t reaches 1.98 on 98 degrees of freedom, and 2.02 on 40.
  expectClose(
    [(estimate > 0 ? upper - estimate : estimate - lower) / Math.sqrt(north.variance + east.variance)],
    [2],
    0.02,
  );
});

it('gives the same effects and tests for any reference, order of the rows or run, the clearest first', async () => {
  const result = await fit(data);
  const { effects, tests } = await fit(data, { reference: 'part0' });
  expect([effects, tests]).toEqual([result.effects, result.tests]);
  const reversed = await fit(rowsOf(data, [...site.keys()].reverse()));
  const ps = effects.map(({ p }) => p);
  expectRelative(
    [...reversed.effects, ...reversed.tests].map(({ p }) => p),
    [...ps, ...tests.map(({ p }) => p)],
    1e-4,
  );
  expect(ps).toEqual(ps.toSorted((a, b) => a - b));
  expectRelative(
    effects.map(({ q }) => q),
    ps.map((_, i) => Math.min(...ps.map((p, k) => (p * ps.length) / (k + 1)).slice(i))),
    1e-12,
  );
  for (const { lower, upper, p } of effects) expect(lower > 0 || upper < 0).toBe(p < 0.05);
});

it("finds a curve by its predictor's test, though its average effect is 0", async () => {
  const curved = {
    ...data,
    x: data.x.map((share, at) => share * (at % 3 === 1 ? Math.exp(2 - 2 * z1[Math.floor(at / 3)] ** 2) : 1)),
  };
  const pOf = async (formula) => (await fit(curved, { close: true, formula })).tests[1].p;
  expect([(await pOf('z0 + spline(z1, 3)')) < 1e-4, (await pOf('z0 + z1')) > 0.01]).toEqual([true, true]);
});

it('keeps the slopes of other parts when one is present only at the edge', async () => {
  const score = site.map((_, row) => row % 5);
  const x = score.flatMap((value, row) => [50 + 5 * value + z0[row], 50 - 5 * value, Number(value === 4)]);
  const slopes = figuresOf(
    await fit({ parts: data.parts, x, predictors: { score } }, { close: true }),
    'estimate',
    'score',
  );
  expectClose(slopes, [0.05, -0.05, 0.002], 0.005);
});

it('withholds what cannot hold', async () => {
  const byCluster = await fit({ ...data, predictors: { site }, clusters: site });
  expect([byCluster.tests[0].p, byCluster.effects.map(({ p, lower }) => p ?? lower)]).toEqual([
    null,
    new Array(6).fill(null),
  ]);
  expect(byCluster.notes).toEqual([expect.stringContaining('Too few clusters')]);
  const [shrunk] = (await fit(data, { ridge: 1 })).effects;
  expect([shrunk.term, shrunk.lower, shrunk.p < 1e-4]).toEqual(['z0', null, true]);
});

it('learns nothing from copies of rows that are in one cluster', async () => {
  const copies = [...site.keys()].flatMap((row) => [row, row, row]);
  const [once, thrice] = [await fit(data), await fit({ ...rowsOf(data, copies), clusters: copies })];
  for (const field of ['lower', 'upper', 'p'])
    expectRelative(figuresOf(thrice, field, 'z0'), figuresOf(once, field, 'z0'), 1e-3);
});

it('has nearly the same figures from a sample of many rows as from all of them', async () => {
  const many = await sample(30_000);
  const [sampled, whole] = [
    await fit(many),
    await fit({ ...many, clusters: many.predictors.site.map((_, row) => row) }),
  ];
  expectClose(
    sampled.tests.slice(1).map(({ p }) => p),
    whole.tests.slice(1).map(({ p }) => p),
    0.04,
  );
  expect([sampled.tests[0].p, sampled.effects[0].p]).toEqual([1e-300, 1e-300]);
});

it('fits thousands of parts or of levels, to the means of the groups', async () => {
  for (const [rows, parts, levels] of [
    [30, 2000, 3],
    [4500, 3, 1500],
  ]) {
    const group = Array.from({ length: rows }, (_, row) => `${row % levels}`);
    const x = new Random(1).compositions(rows, parts);
    const result = await fit({ parts: Array.from({ length: parts }, (_, i) => `${i}`), x, predictors: { group } });
    const { mean } = await predict(result, { predictors: { group: ['1'] } });
    expectClose(
      mean,
      mean.map((_, part) =>
        group.reduce((sum, level, row) => sum + (level === '1' ? (x[row * parts + part] * levels) / rows : 0), 0),
      ),
      1e-4 / parts,
    );
    expect([result.effects.length, result.covariance]).toEqual([parts * (levels - 1), null]);
  }
});

it("gives each part's spread against the CC's", async () => {
  const tight = zeroed(data, 1, () => false);
  const { mean } = await predict(await fit(data), data);
  tight.x = tight.x.map((share, at) => mean[at] + (share - mean[at]) / 20);
  const ratiosOf = async (some) => (await fit(some)).spread.map(({ ratio }) => ratio);
  expectClose(await ratiosOf(data), [1, 1, 1], 0.2);
  expectClose(await ratiosOf(tight), [0.05, 0.05, 0.05], 0.01);
});

it('cross-validates as leaving out each row by hand does', async () => {
  const few = rowsOf({ ...data, predictors: { z0 } }, [...site.keys()].slice(0, 12));
  let error = 0;
  for (let row = 0; row < 12; row++) {
    const model = await fit({ ...few, weights: few.predictors.z0.map((_, other) => Number(other !== row)) });
    for (const [part, share] of (await predict(model, rowsOf(few, [row]))).mean.entries())
      error += Math.abs(share - few.x[3 * row + part]) / 36;
  }
  expectClose([(await fit(few, { folds: 12 })).crossValidation.error], [error], 1e-10);
  const { crossValidation } = await fit({ ...data, predictors: { z0, site: site.with(0, 'lone') } }, { folds: 5 });
  expect(crossValidation.error).toBeLessThan(crossValidation.plainMeanError);
});

it("finds ArcticLake's depth", async (context) => {
  expect((await fit(readArcticLake(dataFolder(context)))).tests[0].p).toBeLessThan(0.001);
});

// Short forms of `npm run calibration`.
describe('a predictor with no effect is found in 2% to 8% of trials', () => {
  const sparse = (rows, random, scaleOf = () => 1) => ({
    parts: ['a', 'b', 'c', 'd'],
    x: dirichletRows(new Array(rows).fill([0.6, 0.3, 0.08, 0.02]).flat(), () => 5, random).map(
      (share, at) => Math.floor(20 * share * scaleOf(at)) + Number(at % 4 === 0),
    ),
  });
  const column = (rows, valueAt) => Array.from({ length: rows }, (_, row) => valueAt(row));
  const clusters = column(72, (row) => Math.floor(Math.sqrt(4 * row)));

  it.each([
    [
      'with 20 rows, rare parts and a skewed predictor',
      (random) => ({ ...sparse(20, random), predictors: { noise: column(20, () => Math.exp(random.normal())) } }),
    ],
    [
      'beside a real predictor',
      (random) => {
        const real = column(30, () => random.normal());
        return {
          ...sparse(30, random, (at) => (at % 4 === 1 ? Math.exp(real[at >> 2]) : 1)),
          predictors: { real, noise: column(30, (row) => row % 3 > 0) },
        };
      },
    ],
    [
      'in clusters of uneven size',
      (random) => {
        const shifts = byCluster(clusters, () => Math.exp(random.normal()));
        return {
          ...sparse(72, random, (at) => (at % 4 === 1 ? shifts[at >> 2] : 1)),
          clusters,
          predictors: { noise: byCluster(clusters, () => random.normal()) },
        };
      },
    ],
  ])('%s', async (_, dataFrom) => {
    const { effects, intervals, predictor } = await falseAlarms(regression, dataFrom, 300);
    expectClose([effects.value, intervals.value, predictor.value], [0.05, 0.05, 0.05], 0.03);
    expect(predictor.given).toBe(300);
  });
});

it('has 95% intervals that cover in 92% to 98% of trials on 100 Dirichlet rows', async () => {
  const slopes = [
    [2, 0, -4],
    [1, 0, -0.7],
    [-1, 0, 1],
  ];
  const { effects, means } = await coverage(regression, { link: 'canonical', slopes, rows: 100, precision: 10 }, 150);
  expectClose([effects.value, means.value], [0.95, 0.95], 0.03);
});
