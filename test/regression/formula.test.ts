import { expect, it } from 'vitest';
import { fit, formulaPredictors, predict } from '../../dist/regression/index.js';
import { Random } from '../../harness/random.js';
import { expectClose, expectRelative } from '../support/expect.js';
import { fieldOf, sample } from './support.js';

const plain = await sample(90);
const { z0, z1, site } = plain.predictors;
const data = {
  ...plain,
  predictors: {
    a: z0,
    b: z1.map(Math.exp),
    site,
    'net size': z0.map(Math.cos),
    n: site.map((_, row) => 2 ** (2 + (row % 4))),
  },
};
const meansOf = async (some, options) => (await predict(await fit(some, options), some)).mean;

it.each([
  ['~ 1', ''],
  ['site * a', 'site=north site=south a site=north:a site=south:a'],
  ['a:b + a', 'a a:b'],
  ['site / a', 'site=north site=south site=east:a site=north:a site=south:a'],
  ['(a + b + n)^2 - b:n', 'a b n a:b a:n'],
  ['a + a^2 + I( a * b ) + log(b + 1)', 'a a^2 I(a*b) log(b+1)'],
  ['poly(a, 2) + spline(b, df = 2)', 'poly(a, 2)1 poly(a, 2)2 spline(b, df=2)1 spline(b, df=2)2'],
  ['`net size` + factor(n)', 'net size n=8 n=16 n=32'],
])('%s has the terms that R gives it', async (formula, terms) => {
  expect((await fit(data, { formula })).terms.slice(1).join(' ')).toBe(terms);
});

it('lists the predictors that a formula reads', () => {
  expect(formulaPredictors('factor(g) * log(`a b` / c) + sin(2 * pi * t)')).toEqual(
    ['g', 'a b', 'c', 't'].map((name) => ({ name, categorical: name === 'g' })),
  );
});

it('follows the order of arithmetic', async () => {
  const { a, b } = data.predictors;
  const own = { ...data, predictors: { value: a.map((value, row) => -(value ** 2) + 6 / b[row] / 2 - 1) } };
  expectRelative(
    fieldOf(await fit(data, { formula: 'I(-a^2 + 6 / b / 2 - 1)' }), 'estimate'),
    fieldOf(await fit(own), 'estimate'),
    1e-9,
  );
});

it('has the natural splines of the textbook, also beyond the outer knots', async () => {
  const result = await fit(data, { formula: 'spline(a, 4)' });
  const { knots } = result.coding.variables[0];
  const cubeOf = (value, i) =>
    (Math.max(0, value - knots[i]) ** 3 - Math.max(0, value - knots[4]) ** 3) / (knots[4] - knots[i]);
  const columnsOf = (a) => ({ a, ...[0, 1, 2].map((i) => a.map((value) => cubeOf(value, i) - cubeOf(value, 3))) });
  const byHand = await fit({ ...data, predictors: columnsOf(z0) });
  const predictors = columnsOf([-4, -1, 0.3, 4]);
  const [own, expected] = await Promise.all(
    [result, byHand].map((model) => predict(model, { predictors }, { extrapolate: true })),
  );
  expectClose(own.mean, expected.mean, 1e-9);
  expect(knots.slice(1, 4).map((knot) => z0.filter((value) => value < knot).length)).toEqual([23, 45, 67]);
});

it('fits a year with its square as it does the centred year, also on labels', async () => {
  for (let seed = 1; seed <= 10; seed++) {
    const random = new Random(seed);
    const year = Array.from({ length: 60 }, () => 2010 + Math.floor(random.uniform(0, 11)));
    const x = year.flatMap((value) =>
      [0, 0, 0, 0, 0].with(Math.floor(5 * random.uniform() ** (1 + (value - 2010) / 2)), 1),
    );
    const labels = { parts: ['a', 'b', 'c', 'd', 'e'], x, predictors: { year } };
    expectClose(
      await meansOf(labels, { formula: 'year + I(year^2)' }),
      await meansOf(labels, { formula: 'poly(year, 2)' }),
      1e-5,
    );
  }
});

it('takes dates as days, unless they are to be levels', async () => {
  const days = site.map((_, row) => 18_000 + 40 * (row % 9));
  const dates = days.map((day) => new Date(day * 86_400_000));
  const expected = fieldOf(await fit({ ...data, predictors: { date: days } }), 'estimate');
  const texts = dates.map((date) => date.toISOString().slice(0, 10));
  const written = (form) => texts.map((text) => text.replace(/(\d+)-0?(\d+)-0?(\d+)/, form));
  await expect(fit({ ...data, predictors: { date: written('1/$2/$1') } })).rejects.toThrow(
    'either the day or the month',
  );
  for (const date of [
    dates,
    texts,
    ...['$3.$2.$1', '$3/$2/$1', '$2/$3/$1 0:00'].map(written),
    texts.map((text) => `${text} 02:00+02:00`),
  ])
    expect(fieldOf(await fit({ ...data, predictors: { date } }), 'estimate')).toEqual(expected);
  expect((await fit({ ...data, predictors: { date: texts } }, { categorical: ['date'] })).terms.length).toBe(9);
  await expect(fit({ ...data, predictors: { date: texts.with(5, '2021-02-30') } })).rejects.toThrow(
    /row 5, is "2021-02-30"; expected a date/,
  );
});

it('gives log-ratios under the logit link, which a change in one part leaves alone', async () => {
  const raised = {
    ...plain,
    x: plain.x.map((_, at) => [site[Math.floor(at / 3)] === 'north' ? 4 : 1, 3, 2][at % 3]),
    predictors: { site },
  };
  const result = await fit(raised, { close: true, link: 'logit' });
  expectClose(fieldOf(result, 'estimate'), [Math.log(1 / 2), Math.log(4), 0, Math.log(3 / 2), 0, 0], 1e-9);
});

it.each([
  ['a +', /ends early/],
  ['net size', /"size" at character 5.*backticks/],
  ['y ~ a', /something before "~"/],
  ['a - 1', /cannot leave out the intercept/],
  ['0 + a', /cannot leave out the intercept/],
  ['constructor(a)', /the function "constructor"/],
  ['spline(a)', /needs a whole number/],
  ['log(a)', /"a", at row \d+, is -.*for which "log\(a\)" is NaN/],
  ['log(site)', /"site" is categorical/],
  ['spline(n, 4)', /"n" has too few different values/],
  ['a + I(2 * a)', /"I\(2\*a\)", which is collinear with "a"/],
  ['height', /"height" is missing/],
  [`${'('.repeat(200)}a`, /nested more than/],
])('names the fault in %s', async (formula, message) => {
  await expect(fit(data, { formula })).rejects.toThrow(message);
});
