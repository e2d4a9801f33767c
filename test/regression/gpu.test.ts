import { describe, expect, it } from 'vitest';
import { evaluateLinear } from '../../dist/index.js';
import { fit, predict } from '../../dist/regression/index.js';
import { Random } from '../../harness/random.js';
import { expectClose, expectRelative, expectWithinBounds } from '../support/expect.js';
import { onGpuHost } from '../support/hosts.js';
import { cpu, fieldOf, sample, zeroed } from './support.js';

const page = onGpuHost('test/page/learning.ts');
const OUTPUTS = ['logLikelihood', 'entropy', 'mean', 'variance'];

/** Multiples of 1/8, so that the logits are exact in float32. */
function batchOf(parts, terms, rows) {
  const random = new Random(parts);
  const [predictors, coefficients] = [rows * terms, terms * parts].map((length) =>
    random.floats(length, -20, 20).map((value) => Math.round(value) / 8),
  );
  const logitAt = (row, part) =>
    predictors
      .subarray(row * terms, (row + 1) * terms)
      .reduce((sum, value, term) => sum + value * coefficients[term * parts + part], 0);
  const eta = new Float32Array(rows * parts).map((_, at) => logitAt(Math.floor(at / parts), at % parts));
  return [{ parts, coefficients, predictors, x: random.compositions(rows, parts) }, eta];
}

describe.each([
  ['float64', (...args) => evaluateLinear(cpu, ...args)],
  ['float32', (...args) => page.linearOnGpu(...args)],
])('evaluateLinear in %s', (precision, evaluate) => {
  it.each([
    [3, 1, 70],
    [3, 7, 70],
    [513, 2, 3],
  ])('matches evaluate at K = %i with %i terms', async (parts, terms, rows) => {
    const [batch, eta] = batchOf(parts, terms, rows);
    const { logNormalizer } = await cpu.evaluate({ parts, eta }, ['logNormalizer']);
    expectWithinBounds({ parts, eta, x: batch.x }, { ...(await evaluate(batch, OUTPUTS)), logNormalizer }, precision);
  });

  it('names a bad predictor or coefficient, and logits that overflow', async () => {
    const [batch] = batchOf(3, 7, 5);
    const spoilt = (field, at, value) => evaluate({ ...batch, [field]: batch[field].with(at, value) }, ['mean']);
    await expect(spoilt('predictors', 15, -Infinity)).rejects.toMatchObject({ field: 'predictors', row: 2, part: 1 });
    await expect(spoilt('coefficients', 4, NaN)).rejects.toMatchObject({ field: 'coefficients', part: 4 });
    await expect(spoilt('predictors', 7, 4.9e29)).rejects.toThrow(/Row 1 of predictors gives the logit/);
  });
});

it("prepareLinear works on the caller's buffers", async () => {
  const [{ x, ...batch }] = batchOf(3, 7, 70);
  expect(await page.encodeLinear(batch)).toEqual((await page.linearOnGpu(batch, ['mean'])).mean);
});

it("a fit on the GPU ends at the CPU's, and predicts rightly where its terms cancel", async () => {
  const whole = await sample(3000);
  const data = zeroed(whole, 1, (row) => whole.predictors.site[row] === 'east');
  const [{ result, buffersOfFit, mean, logLikelihood }, exact] = [
    await page.fitAndPredictOnGpu(data),
    await fit(data, { close: true }),
  ];
  const expected = await predict(exact, data, { close: true });
  expect([buffersOfFit > 0, mean.constructor]).toEqual([true, Float32Array]);
  expectRelative(fieldOf(result, 'estimate'), fieldOf(exact, 'estimate'), 1e-7);
  expectRelative(mean, expected.mean, 2e-5);
  expectClose(logLikelihood, expected.logLikelihood, 5e-5);
});
