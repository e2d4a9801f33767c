import { describe, expect, it } from 'vitest';
import { Random } from '../../harness/random.js';
import { evaluateSync } from '../../src/index.js';
import { expectClose } from '../support/expect.js';

const BOTH = ['logMixture', 'bestComponent'];

/** From the pairs' own log-likelihoods, which the vectors hold to the oracle. */
function byPairs({ logPrior, ...batch }, components) {
  const { logLikelihood } = evaluateSync(batch, ['logLikelihood'], { allPairs: true });
  return Array.from({ length: logLikelihood.length / components }, (_, row) => {
    const terms = Array.from(
      { length: components },
      (_, i) => logLikelihood[row * components + i] + (logPrior?.[i] ?? 0),
    );
    const largest = terms.reduce((a, b) => Math.max(a, b));
    return {
      terms,
      largest,
      logSum: largest + Math.log(terms.reduce((sum, term) => sum + Math.exp(term - largest), 0)),
    };
  });
}

export function describeMixture({ evaluate, precision, covers }) {
  const bound = precision === 'float32' ? 2e-6 : 1e-13;
  const mix = (batch, outputs = BOTH, options = {}) => evaluate(batch, outputs, { allPairs: true, ...options });

  describe('logMixture and bestComponent', () => {
    const shapes = [
      { parts: 3, components: 700, rows: 70 },
      { parts: 10, components: 64, rows: 300 },
      { parts: 100, components: 5, rows: 20 },
      { parts: 5000, components: 3, rows: 3 },
    ];
    it.each(shapes.filter(({ parts }) => covers(parts)))(
      'match the pairs for %j',
      async ({ parts, components, rows }) => {
        const random = new Random(parts);
        const eta = random.floats(components * parts, -6, 6);
        const batch = { parts, eta, x: random.compositions(rows, parts), logPrior: random.floats(components, -4, 0) };
        const { logMixture, bestComponent } = await mix(batch);
        const expected = byPairs(batch, components);
        const tolerance = bound * Math.max(16, parts * Math.log(parts));
        expectClose(
          logMixture,
          expected.map(({ logSum }) => logSum),
          tolerance,
        );
        expectClose(
          expected.map(({ terms }, row) => terms[bestComponent[row]]),
          expected.map(({ largest }) => largest),
          tolerance,
        );
        expect(bestComponent).toBeInstanceOf(Uint32Array);
      },
    );

    describe.each([Float32Array, Float64Array])('in a %o', (Values) => {
      const [eta, x] = [
        Values.of(0, 0, -Infinity, 0, 3, -Infinity, 0, 3, -Infinity),
        Values.of(0.1, 0.9, 0, 0.5, 0, 0.5),
      ];

      it('take the first of tied components, and give -Infinity where none is possible', async () => {
        const { logMixture, bestComponent } = await mix({ parts: 3, eta, x });
        expectClose(logMixture, [byPairs({ parts: 3, eta, x }, 3)[0].logSum, -Infinity], 4 * bound);
        expect([...bestComponent]).toEqual([1, 0]);
      });

      it('leave out a component whose prior is 0', async () => {
        const { bestComponent } = await mix({ parts: 3, eta, x, logPrior: Values.of(0, -Infinity, 0) });
        expect(bestComponent[0]).toBe(2);
      });

      it('name an invalid row of x, of parameters or of the prior', async () => {
        const logPrior = Values.of(0, 0, 0);
        for (const [field, row, spoilt] of [
          ['x', 1, { x: x.with(3, NaN) }],
          ['eta', 2, { eta: eta.with(7, NaN) }],
          ['logPrior', 1, { logPrior: logPrior.with(1, Infinity) }],
        ]) {
          const batch = { parts: 3, eta, x, logPrior, ...spoilt };
          await expect(mix(batch)).rejects.toMatchObject({ field, row });
          await expect(mix(batch, ['bestComponent'])).rejects.toMatchObject({ field, row });
          const { logMixture, bestComponent } = await mix(batch, BOTH, { onInvalid: 'nan' });
          expect([logMixture[1], bestComponent[1]]).toEqual([NaN, 2 ** 32 - 1]);
        }
      });
    });

    it('keep the differences of float64 priors under a large offset', async () => {
      const { bestComponent } = await mix({ parts: 2, eta: [0, 0, 0, 0], x: [1, 0], logPrior: [-1e9, 0.5 - 1e9] });
      expect([...bestComponent]).toEqual([1]);
    });
  });
}
