import { describe, expect, it } from 'vitest';
import { Random } from '../../harness/random.js';
import { evaluateSync } from '../../src/index.js';
import { expectClose, expectRelative } from '../support/expect.js';

/** The amount of each part, before the row is closed. */
const FAMILIES = [
  () => 1,
  (_, random) => random.uniform(),
  (_, random) => 1e-9 ** random.uniform(),
  (i) => (i === 0 ? 1 : 1e-9),
  (i) => (i === 1 ? 1e-9 : 1),
  (i, random) => (i % 2 ? 0 : random.uniform() ** 4),
  (i) => Number(i === 1),
  ...[0.3, 1, 2, 3].map((share) => (i, _, parts) => (i === 0 ? share * Math.sqrt(parts) : 1)),
  (i, _, parts) => (i === 0 ? parts : 1),
];

function meansAt(parts) {
  const random = new Random(parts);
  return FAMILIES.flatMap((amountOf) => {
    const amounts = Array.from({ length: parts }, (_, i) => amountOf(i, random, parts));
    const sum = amounts.reduce((a, b) => a + b);
    return amounts.map((amount) => amount / sum);
  });
}

export function describeInverse({ call, callFit, evaluate, precision, covers }) {
  const [bound, Results] = precision === 'float32' ? [2e-5, Float32Array] : [1e-10, Float64Array];

  describe('etaFromMean', () => {
    it.each([2, 3, 10, 100, 1025, 65_536].filter(covers))('is undone by mean at K = %i', async (parts) => {
      const mean = Results.from(meansAt(parts));
      const eta = await call('etaFromMean', { parts, mean });
      expectRelative((await evaluate({ parts, eta }, ['mean'])).mean, mean, bound);
      expect(eta.every((logit, i) => (logit === -Infinity) === (mean[i] === 0))).toBe(true);
      const tops = FAMILIES.map((_, row) =>
        eta.subarray(row * parts, (row + 1) * parts).reduce((a, b) => Math.max(a, b)),
      );
      expect(tops).toEqual(FAMILIES.map(() => 0));
    });

    it.each([Float32Array, Float64Array])('closes counts, down to shares near 1e-30, in a %o', async (Values) => {
      const eta = await call('etaFromMean', { parts: 3, mean: Values.of(30, 10, 1e-28) }, { close: true });
      expectRelative(evaluateSync({ parts: 3, eta }, ['mean']).mean, [0.75, 0.25, 2.5e-30], Math.max(bound, 1e-7));
    });

    it.each([
      [[0.5, -0.5, 1], /Row 1 of mean, part 1, is -0.5/],
      [[1, 1, 1], /Row 1 of mean sums to 3/],
      [[0.5, 0.5, 1e-40], /Row 1 of mean gives part 2 a share above 0 and below 1e-30/],
    ])('refuses %j, or makes it alone NaN', async (row, message) => {
      for (const Values of [Float32Array, Float64Array]) {
        const batch = { parts: 3, mean: Values.of(0.2, 0.3, 0.5, ...row) };
        await expect(call('etaFromMean', batch)).rejects.toThrow(message);
        const eta = await call('etaFromMean', batch, { onInvalid: 'nan' });
        expect([...eta].map(Number.isNaN)).toEqual([false, false, false, true, true, true]);
      }
    });
  });

  describe('maximumLikelihood', () => {
    it('makes the weighted gradient 0, and leaves a part that is always 0 absent', async () => {
      const random = new Random(4);
      const x = random.floats(3 * 400_000, 0, 50).map((count, i) => count * (i % 3) ** 2);
      for (const weights of [undefined, random.floats(400_000, 0, 2)]) {
        const { eta, lambda } = await callFit({ parts: 3, x, weights }, { close: true });
        const gradient = evaluateSync({ parts: 3, eta, x, weights }, ['totalLogLikelihoodGradient'], { close: true });
        expectClose(gradient.totalLogLikelihoodGradient, [0, 0, 0], bound * 400_000);
        expect([eta[0], eta[2], lambda[0]]).toEqual([-Infinity, 0, 0]);
        expectClose([lambda[1] + lambda[2], Math.log(lambda[1] / lambda[2])], [1, eta[1]], bound);
      }
    });

    it('recovers the logits of simulated data', async () => {
      const eta = [-3, 0, -10];
      const x = await call('sample', { parts: 3, eta }, { count: 100_000, seed: 1 });
      expectClose((await callFit({ parts: 3, x })).eta, eta, 0.15);
    });

    it('gives no lambda that would read as an absent part', async () => {
      const { eta, lambda } = await callFit({ parts: 3, x: [0.5, 0.4999, 1e-4], weights: [1e300] });
      expect([Math.round(eta[2] / 100), lambda]).toEqual([-100, undefined]);
    });

    it.each([
      { x: [1, 0, 0.5, 0.5], weights: [1, 1e-32] },
      { x: Float32Array.of(1, 0, 1, 1e-30), weights: Float32Array.of(1, 1e-30) },
      { x: [1, 0, 1, 1e-200], weights: [1, 1e-200] },
      { x: Float32Array.of(1, 1e-44) },
    ])('keeps a faint part present, at the lowest logit there is: %j', async (data) => {
      const { eta } = await callFit({ parts: 2, ...data });
      expectRelative(eta, [0, -1e30], 1e-3);
    });

    it.each([1e308, 1e-320])('takes weights of %d', async (weight) => {
      const data = { parts: 2, x: [0.2, 0.8, 0.4, 0.6] };
      expectClose((await callFit({ ...data, weights: [weight, weight] })).eta, (await callFit(data)).eta, bound);
    });

    it('refuses an invalid row, and data without weight', async () => {
      await expect(callFit({ parts: 3, x: [1, 0, 0, 1, 1, 0] })).rejects.toMatchObject({ field: 'x', row: 1 });
      for (const data of [{ x: [] }, { x: [1, 0, 0], weights: [0] }]) {
        await expect(callFit({ parts: 3, ...data })).rejects.toThrow('at least one row');
      }
    });
  });
}
