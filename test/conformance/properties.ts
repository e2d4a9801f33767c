import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boundOf } from '../../harness/errors.js';
import { Random } from '../../harness/random.js';
import { expectClose, expectWithinBounds, ROW_OUTPUTS } from '../support/expect.js';

/** Multiples of 1/64, so that shifts and steps are exact in float32, and ties are common. */
const rows = fc
  .tuple(fc.constantFrom(2, 3, 5, 10, 33, 129), fc.constantFrom(2, 200, 20_000))
  .chain(([parts, range]) => fc.array(fc.integer({ min: -range, max: range }), { minLength: parts, maxLength: parts }))
  .map((steps) => Float32Array.from(steps, (step) => step / 64));

const check = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 2020, numRuns: 30 });

export function describeProperties({ evaluate, precision }) {
  const run = (eta, x = new Random(1).compositions(1, eta.length)) =>
    evaluate({ parts: eta.length, eta, x }, ROW_OUTPUTS);
  const meanBound = boundOf('mean', 2, precision);
  const scalarBound = (results, eta) =>
    boundOf('logNormalizer', 2, precision) * Math.max(1, Math.abs(results.logNormalizer[0]), ...eta.map(Math.abs));

  describe('properties', () => {
    it('a shift of the logits moves log Z by as much, and nothing else', () =>
      check(rows, fc.integer({ min: -100_000, max: 100_000 }), async (eta, shift) => {
        const shifted = eta.map((logit) => logit + shift);
        const [before, after] = [await run(eta), await run(shifted)];
        expectClose(
          after.logNormalizer,
          [before.logNormalizer[0] + shift],
          scalarBound(before, eta) + scalarBound(after, shifted),
        );
        expect([after.mean, after.logLikelihood]).toEqual([before.mean, before.logLikelihood]);
      }));

    it('permuting the parts permutes the mean and keeps log Z', () =>
      check(rows, fc.nat(), async (eta, seed) => {
        const keys = new Random(seed).floats(eta.length, 0, 1);
        const order = [...eta.keys()].sort((a, b) => keys[a] - keys[b]);
        const [before, after] = [await run(eta), await run(eta.map((_, i) => eta[order[i]]))];
        expectClose(after.logNormalizer, before.logNormalizer, 2 * scalarBound(before, eta));
        expectClose(
          order.map((from, i) => after.mean[i] / before.mean[from]),
          order.map(() => 1),
          2 * meanBound,
        );
      }));

    it('the means are positive and sum to 1', () =>
      check(rows, async (eta) => {
        const { mean } = await run(eta);
        expect(Math.min(...mean)).toBeGreaterThan(0);
        expectClose([[...mean].reduce((a, b) => a + b)], [1], meanBound);
      }));

    it('the gradients match finite differences', () =>
      check(rows, fc.nat(), async (eta, pick) => {
        const part = pick % eta.length;
        const step = precision === 'float32' ? 1 / 4 : 1 / 64;
        const [down, centre, up] = await Promise.all(
          [-step, 0, step].map((move) => run(eta.with(part, eta[part] + move))),
        );
        // A share's third cumulant is below 0.1, which bounds the error of the central difference.
        const tolerance = (0.1 * step ** 2) / 6 + (2 * scalarBound(centre, eta)) / step;
        for (const name of ['logNormalizer', 'logLikelihood']) {
          expectClose([(up[name][0] - down[name][0]) / (2 * step)], [centre[`${name}Gradient`][part]], tolerance);
        }
      }));

    it('lambda agrees with its logits', () =>
      check(rows, async (eta) => {
        const parts = eta.length;
        const batch = {
          parts,
          lambda: eta.map((logit) => Math.exp(logit / 4)),
          x: new Random(1).compositions(1, parts),
        };
        expectWithinBounds(batch, await evaluate(batch, ROW_OUTPUTS), precision);
      }));

    it('the hardest two-level rows stay within the bounds at any gap', async () => {
      const [parts, count, random] = [1024, 300, new Random(3)];
      const eta = new Float32Array(count * parts);
      for (let start = 0; start < eta.length; start += parts) {
        eta.fill(-random.uniform(parts - 100, parts + 100), start + 1, start + parts);
      }
      const batch = { parts, eta, x: random.compositions(1, parts) };
      expectWithinBounds(batch, await evaluate(batch, ROW_OUTPUTS), precision);
    });
  });
}
