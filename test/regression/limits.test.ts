import { describe, expect, it } from 'vitest';
import { evaluateSync } from '../../dist/index.js';
import { fit, logits, predict } from '../../dist/regression/index.js';
import { Random } from '../../harness/random.js';
import { expectClose } from '../support/expect.js';
import { sample, zeroed } from './support.js';

const year = Array.from({ length: 16 }, (_, i) => 2000 + i);
const growth = {
  parts: ['new', 'old', 'older'],
  x: year.flatMap((_, i) => [0.01 * Math.exp(0.3 * i), 60 + (i % 3), 40]),
  predictors: { year },
};

it('predicts a year beyond the data as the last one, unless it is to extrapolate', async () => {
  const [model, future] = [await fit(growth, { close: true }), { predictors: { year: [2015, 2016] } }];
  const { mean, held } = await predict(model, future);
  expect([[...held], mean[3], mean[3] < 0.02]).toEqual([[0, 1], mean[0], true]);
  expect((await predict(model, future, { extrapolate: true })).mean[3]).toBeGreaterThan(0.9);
});

it('extends a trend under the logit link', async () => {
  const model = await fit(growth, { close: true, link: 'logit' });
  const { mean } = await predict(model, { predictors: { year: [2016] } }, { extrapolate: true });
  expectClose([mean[0]], [0.012], 0.0002);
});

it("widens a forecast's interval in step with its distance, and withholds it on the way to a pole", async () => {
  const random = new Random(2);
  const noisy = { ...growth, x: year.flatMap((_, i) => [Math.exp(0.1 * (i + random.normal())), 5]), parts: ['a', 'b'] };
  const forecast = async (link) =>
    predict(
      await fit(noisy, { close: true, link }),
      { predictors: { year: [2015, 2025, 2035, 2045] } },
      { interval: true, extrapolate: true },
    );
  const { lower, upper } = await forecast('logit');
  const logOdds = (share) => Math.log(share / (1 - share));
  const [, near, middle, far] = [0, 2, 4, 6].map((at) => logOdds(upper[at]) - logOdds(lower[at]));
  expectClose([(far - middle) / (middle - near)], [1], 0.02);
  expect(Array.from((await forecast('canonical')).lower, (value) => Number(value > 0)).join('')).toBe('11000000');
});

describe.each(['canonical', 'logit'])('under the %s link', (link) => {
  it('changes no fitted row, and has the logits of its means', async () => {
    const whole = await sample(200);
    const data = zeroed(whole, 1, (row) => whole.predictors.site[row] === 'east');
    const model = await fit(data, { close: true, link, formula: 'site * z0 + spline(z1, 3)' });
    const prediction = await predict(model, data, { close: true });
    expect(prediction).toEqual(await predict(model, data, { close: true, extrapolate: true }));
    expectClose(evaluateSync({ parts: 3, eta: logits(model, data) }, ['mean']).mean, prediction.mean, 1e-9);
  });

  it('holds a row that is within each range and far from the data', async () => {
    const random = new Random(1);
    const twin = year.map((value) => value + 0.01 * random.normal());
    const model = await fit({ ...growth, predictors: { year, twin } }, { close: true, link });
    const { mean, held } = await predict(model, { predictors: { year: [2001, 2014], twin: [2014, 2001] } });
    expect([...held]).toEqual([1, 1]);
    expect(Math.max(mean[0], mean[3])).toBeLessThan(0.01);
  });

  it('holds a level at numbers that only another level had', async () => {
    const era = year.map((value) => (value < 2008 ? 'early' : 'late'));
    const x = growth.x.map((amount, at) => (at % 3 > 0 ? amount : 0.1 * Math.exp(0.5 * ((at / 3) % 8))));
    const model = await fit({ ...growth, x, predictors: { year, era } }, { close: true, link });
    const row = { predictors: { year: [2015], era: ['early'] } };
    const [{ mean, held }, free] = [await predict(model, row), await predict(model, row, { extrapolate: true })];
    expect([held[0], mean[0] < 0.08, free.mean[0] > 0.5]).toEqual([1, true, true]);
  });
});

it('has no interval for a mean that rests on one row or on zeros', async () => {
  const whole = await sample(60);
  const site = whole.predictors.site.with(0, 'lone');
  const model = await fit(
    { ...zeroed(whole, 1, (row) => site[row] === 'east'), predictors: { site } },
    { close: true },
  );
  const { lower } = await predict(model, { predictors: { site: ['lone', 'east', 'south'] } }, { interval: true });
  expect(Array.from(lower, (value) => Number(value > 0)).join('')).toBe('000101111');
});
