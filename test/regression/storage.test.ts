import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { evaluateSync } from '../../dist/index.js';
import { fit, loadModel, outliers, predict, saveModel } from '../../dist/regression/index.js';
import { expectClose } from '../support/expect.js';
import { sample } from './support.js';

const [VERSION_1, VERSION_2] = [1, 2].map((version) =>
  readFileSync(`test/fixtures/model-version-${version}.json`, 'utf8'),
);

it('loads to identical predictions', async () => {
  const data = await sample(100);
  const reading = { long: ['sample', 'taxon', 'count'], top: 3 };
  const result = await fit(data, { formula: 'site * poly(z0, 2) + spline(z1, 3)' });
  const [model, others] = [loadModel(saveModel({ ...result, reading })), await sample(100, 2)];
  expect(model.reading).toEqual(reading);
  expect(await predict(model, others, { interval: true })).toEqual(await predict(result, others, { interval: true }));
  expect(await outliers(model, others)).toEqual(await outliers(result, others));
});

it('opens format version 1, whole', async () => {
  const model = loadModel(VERSION_1);
  const { mean } = await predict(model, { predictors: { depth: [30], shore: ['west'] } });
  // The terms are 1, (30 − 20) / 5 and (1 − 0.2) / 0.4.
  expectClose(
    mean,
    evaluateSync({ parts: 3, eta: [1 + 2 * 0.5 - 2 * 3, -2 + 2 * 0.25 + 2 * 1, 0] }, ['mean']).mean,
    1e-14,
  );
  expect(loadModel(saveModel(model))).toEqual(model);
  await expect(outliers(model, { x: [1, 0, 0], predictors: { depth: [30], shore: ['west'] } })).rejects.toThrow(
    /version 1.*Fit it again/,
  );
});

it('opens format version 2, whole', async () => {
  const model = loadModel(VERSION_2);
  const { data, expected } = JSON.parse(readFileSync('test/fixtures/model-version-2-results.json', 'utf8'));
  const results = {
    ...(await predict(model, data, { close: true, interval: true })),
    ...(await outliers(model, data, { close: true })),
  };
  for (const [field, values] of Object.entries(expected)) expectClose(results[field], values, 1e-9);
  expect(JSON.parse(saveModel(model))).toEqual(JSON.parse(VERSION_2));
});

it.each([
  [(model) => (model.link = 'probit'), /link must be/],
  [(model) => (model.coding.variables[1].expression = 'height'), /variables\[1\] must be made of the predictors/],
  [(model) => model.coding.variables[2].knots.reverse(), /knots must be/],
  [(model) => model.coding.products.push([9]), /products must be/],
  [(model) => model.limits.least.pop(), /limits.least must be 3 numbers/],
  [(model) => model.meanErrors[1].meat.pop(), /meanErrors\[1\]/],
  [(model) => (model.outliers.scales[0] = 0), /outliers.scales/],
])('refuses a damaged file of version 2: case %#', (damage, message) => {
  const model = JSON.parse(VERSION_2);
  damage(model);
  expect(() => loadModel(JSON.stringify(model))).toThrow(message);
});

it.each([
  [(text) => text.slice(0, 50), /not JSON/],
  [() => '{}', /not a saved model/],
  [(text) => text.replace('"version": 1', '"version": 3'), /format version 3.*Update/],
  [(text) => text.replace('0.25', 'null'), /standardisedCoefficients must be 3 rows of 3 numbers/],
  [(text) => text.replace('0.4', '0'), /predictors\[1\].scales/],
  [(text) => text.replace('west', 'east'), /predictors\[1\].levels/],
])('refuses a damaged or newer file: case %#', (damage, message) => {
  expect(() => loadModel(damage(VERSION_1))).toThrow(message);
});
