import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { compare, confidenceIntervals, fit, predict } from '../../dist/regression/index.js';
import { Random } from '../../harness/random.js';
import { readElection } from '../../harness/tables.js';
import { expectClose, expectRelative } from '../support/expect.js';
import { dataFolder, fieldOf, sample, zeroed } from './support.js';

const close = true;
const data = await sample(300);
const { site, z0 } = data.predictors;
const withoutSe = ({ coefficients }, field = 'se') =>
  coefficients.filter((coefficient) => coefficient[field] === null).map(({ part, term }) => `${part} ${term}`);

it('leaves zeros as they are where a maximum exists', async () => {
  const sparse = zeroed(data, 1, (row) => row % 2 > 0);
  const result = await fit(sparse, { close });
  const { mean } = await predict(result, sparse, { close });
  expect([result.separation, result.notes, withoutSe(result)]).toEqual([[], [], []]);
  expectRelative([mean.reduce((sum, share, at) => sum + (at % 3 === 1 ? share : 0), 0)], [result.totals[1]], 1e-10);
});

it('names a part that is 0 in a group, and predicts alike whatever the reference', async () => {
  const split = zeroed(data, 1, (row) => site[row] === 'north');
  const [result, against] = [await fit(split, { close }), await fit(split, { close, reference: 'part1' })];
  expect([result.separation, against.separation]).toEqual(
    new Array(2).fill([{ part: 'part1', terms: ['site=north'] }]),
  );
  expect([withoutSe(result), withoutSe(result, 'modelSe'), withoutSe(result, 'p')]).toEqual(
    new Array(3).fill(['part1 site=north']),
  );
  expect(withoutSe(against)).toEqual(['part0 site=north', 'part2 site=north']);
  expect(confidenceIntervals(result)[8].lower).toBe(null);
  expect(result.effects[0]).toMatchObject({ part: 'part1', term: 'site=north' });
  expect(result.effects[0].upper).toBeLessThan(0);
  expect(result.notes).toEqual([expect.stringMatching(/no maximum.*"part1" \(site=north\)/)]);
  const { mean } = await predict(result, split, { close });
  expect((await predict(against, split, { close })).mean).toEqual(mean);
  expect(Math.max(...mean.filter((_, at) => at % 9 === 1))).toBeLessThan(1e-4);
  const smaller = await fit({ ...split, predictors: { z0 } }, { close });
  const { wald, score } = compare(smaller, result);
  expect([wald, score.p < 1e-6]).toEqual([null, true]);
});

it('keeps the estimates and errors that the other rows determine', async () => {
  const split = { ...zeroed(data, 1, (row) => site[row] === 'north'), predictors: { site } };
  const rest = await fit({ ...split, weights: site.map((level) => Number(level !== 'north')) }, { close });
  const all = await fit(split, { close });
  for (const field of ['estimate', 'se', 'modelSe'])
    expectRelative(
      fieldOf(all, field).filter((_, i) => i % 3 !== 1),
      fieldOf(rest, field),
      1e-6,
    );
});

it.each([0, 1])('converges with a part that is always 0, under a ridge of %d', async (ridge) => {
  const result = await fit(
    zeroed(data, 2, () => true),
    { close, ridge },
  );
  expect(result.separation).toEqual([{ part: 'part2', terms: result.terms }]);
  expect(Math.max(...(await predict(result, data)).mean.filter((_, at) => at % 3 === 2))).toBeLessThan(1e-4);
});

it('finds a part that is present only at one end of a numeric predictor, and not one in the middle', async () => {
  const score = site.map((_, row) => row % 5);
  const separationAt = async (value) =>
    (await fit({ ...zeroed(data, 0, (row) => score[row] !== value), predictors: { score } }, { close })).separation;
  expect([await separationAt(0), await separationAt(2), await separationAt(4)]).toEqual([
    [{ part: 'part0', terms: ['score'] }],
    [],
    [{ part: 'part0', terms: ['intercept', 'score'] }],
  ]);
});

it('finds labels that a line separates, and not those that overlap', async () => {
  const labelled = (labelOf) => ({
    parts: data.parts,
    x: data.x.map((_, at) => Number(at % 3 === labelOf(Math.floor(at / 3)))),
    predictors: { z0 },
  });
  const byZ = (row) => Number(z0[row] > -0.5) + Number(z0[row] > 0.5);
  const result = await fit(labelled(byZ));
  expect(result.separation.map(({ part }) => part)).toEqual(data.parts);
  expectClose((await predict(result, labelled(byZ))).mean, labelled(byZ).x, 0.1);
  expect((await fit(labelled((row) => (row < 30 ? row % 3 : byZ(row))))).separation).toEqual([]);
});

it('finds a separated level that a share of many rows would miss', async () => {
  const many = await sample(40_000);
  const rare = many.predictors.site.map((_, row) => row === 4 || row === 5);
  const result = await fit({ ...zeroed(many, 0, (row) => rare[row]), predictors: { rare } }, { close });
  expect(result.separation).toEqual([{ part: 'part0', terms: ['rare=true'] }]);
});

it('tells nearly separable labels from separable ones, also beside an outlier', async () => {
  for (let seed = 1; seed <= 25; seed++) {
    const random = new Random(seed);
    const columns = [0, 1, 2].map(() => Array.from({ length: 300 }, () => random.normal()));
    const slopes = [0, 1, 2, 3, 4].map(() => columns.map(() => random.normal()));
    const x = columns[0].flatMap((_, row) => {
      const scores = slopes.map((own) =>
        own.reduce((sum, slope, i) => sum + slope * columns[i][row], 0.1 * random.normal()),
      );
      return scores.map((score) => Number(score === Math.max(...scores)));
    });
    const table = { parts: ['a', 'b', 'c', 'd', 'e'], x, predictors: { ...columns } };
    const result = await fit(table);
    const { mean } = await predict(result, table);
    const totals = result.totals.map((_, part) =>
      mean.reduce((sum, share, at) => sum + (at % 5 === part ? share : 0), 0),
    );
    expectClose(totals, result.totals, result.separation.length > 0 ? 0.15 : 1e-7);
  }
  const noisy = {
    parts: data.parts,
    x: data.x.map((_, at) => Number(at % 3 === (z0[Math.floor(at / 3)] > 0 ? 0 : Math.floor(at / 3) % 3))),
  };
  for (let row = 0; row < 30; row++)
    noisy.x.fill(0, 3 * row, 3 * row + 3).fill(1, 3 * row + (row % 3), 3 * row + (row % 3) + 1);
  for (const outlier of [1e4, 1e6, 99_999_999]) {
    expect((await fit({ ...noisy, predictors: { z0: z0.with(0, outlier) } })).separation).toEqual([]);
  }
});

it.each([1e-5, 1e-12, 1e-20])('matches the means of soft labels that are %d off their class', async (tiny) => {
  const x = data.x.map((share, at) => (at % 3 === Math.floor(at / 3) % 3 ? 1 : tiny * (1 + share)));
  const result = await fit({ parts: data.parts, x, predictors: { site } }, { close });
  const { mean } = await predict(result, { predictors: { site: site.slice(0, 1) } });
  const shareAt = (row) => x[3 * row + 1] / (x[3 * row] + x[3 * row + 1] + x[3 * row + 2]);
  expectRelative([mean[1]], [site.reduce((sum, _, row) => sum + (row % 3 === 0 ? shareAt(row) : 0), 0) / 100], 1e-9);
});

it.each([1e-6, 1e-9])('reaches a part that is %d in half of one group and 0 in the rest', async (tiny) => {
  const { x } = zeroed(data, 1, (row) => site[row] === 'north');
  const faint = { parts: data.parts, x: x.map((share, at) => share || (at % 2) * tiny), predictors: { site } };
  const result = await fit(faint, { close });
  const shares = site.flatMap((level, row) =>
    level === 'north' ? faint.x[3 * row + 1] / (x[3 * row] + faint.x[3 * row + 1] + x[3 * row + 2]) : [],
  );
  expect(result.separation).toEqual([]);
  expectRelative([(await predict(result, faint, { close })).mean[1]], [shares.reduce((a, b) => a + b) / 100], 1e-7);
});

it('takes a part that is too faint for float64 in one group as 0 there, and says so', async () => {
  const tiny = 1e-40;
  const split = zeroed(data, 1, (row) => site[row] === 'north');
  const [exact, nudged] = [
    await fit(split, { close }),
    await fit({ ...split, x: split.x.map((share) => share || tiny) }, { close }),
  ];
  expect([nudged.separation, nudged.notes]).toEqual([
    exact.separation,
    [expect.stringContaining('that float64 can reach')],
  ]);
  expectClose((await predict(nudged, data)).mean, (await predict(exact, data)).mean, 1e-7);
});

it('gives no sandwich error where too few rows bear on a coefficient', async () => {
  const result = await fit({ ...data, predictors: { z0, site: site.with(0, 'lone') } });
  expect([withoutSe(result), withoutSe(result, 'modelSe')]).toEqual([['part0 site=lone', 'part1 site=lone'], []]);
  expect(result.notes).toEqual([expect.stringContaining('Too few rows bear on "site=lone"')]);
  const saturated = await fit({ parts: data.parts, x: data.x.slice(0, 6), predictors: { z0: z0.slice(0, 2) } });
  expect(fieldOf(saturated, 'se')).toEqual([null, null, null, null]);
});

it('converges on small sparse tables, and matches their totals', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 2, max: 6 }),
      fc.integer({ min: 6, max: 40 }),
      async (seed, parts, rows) => {
        const random = new Random(seed);
        const x = new Float64Array(rows * parts).map(() => Math.floor(1000 ** random.uniform(-2, 1)));
        for (let row = 0; row < rows; row++) x[row * parts + Math.floor(parts * random.uniform() ** 2)]++;
        const predictors = {
          level: Array.from({ length: rows }, (_, row) => `${row % 3}`),
          size: random.floats(rows, 0, 1),
        };
        const table = { parts: Array.from({ length: parts }, (_, i) => `${i}`), x, predictors };
        const result = await fit(table, { close });
        const { mean } = await predict(result, table, { close });
        const totals = result.totals.map((_, part) =>
          mean.reduce((sum, share, at) => sum + (at % parts === part ? share : 0), 0),
        );
        expectClose(totals, result.totals, result.separation.length > 0 ? 1e-4 * rows * parts : 1e-8);
      },
    ),
    { seed: 2020, numRuns: 300 },
  ));

it('predicts the held-out seats of the 2019 election to 0.06', async (context) => {
  const folder = dataFolder(context);
  const [result, test] = [await fit(readElection(folder, 'train')), readElection(folder, 'test')];
  const { mean } = await predict(result, test);
  expect(mean.reduce((sum, share, at) => sum + Math.abs(share - test.x[at]), 0) / mean.length).toBeLessThanOrEqual(
    0.06,
  );
  expect(result.separation.map(({ part }) => part)).toEqual(['lab', 'ld', 'snp']);
});
