import { describe, expect, it } from 'vitest';
import { pairErrors, readPairs } from '../../harness/pairs.js';
import { Random } from '../../harness/random.js';
import { divergenceOracle, mgfOracle } from '../oracle/oracle.js';
import { expectClose, expectRelative } from '../support/expect.js';

export function describePairs({ call, precision, covers }) {
  const [bound, nearBound] = precision === 'float32' ? [1e-5, 1e-2] : [1e-11, 1e-4];
  const kl = (p, q, options) => call('klDivergence', { parts: 3, ...p }, { parts: 3, ...q }, options);
  const mgf = (batch, t, options) => call('logMgf', { parts: 3, ...batch }, t, options);

  describe('klDivergence and logMgf', () => {
    for (const pairs of readPairs().filter(({ parts }) => covers(parts))) {
      it(`match the oracle on ${pairs.lines.length} rows of ${pairs.parameter} at K = ${pairs.parts}`, async () => {
        const divergences = await call('klDivergence', pairs.p, pairs.q);
        const errors = pairErrors(pairs, divergences, await call('logMgf', pairs.p, pairs.t));
        expect(errors.divergence).toBeLessThan(bound);
        expect(errors.near).toBeLessThan(nearBound);
        expect(errors.mgf).toBeLessThan(bound);
        expect(Math.min(...divergences)).toBeGreaterThanOrEqual(0);
        if (pairs.parts <= 1025) expect(new Set(await call('klDivergence', pairs.p, pairs.p))).toEqual(new Set([0]));
      });
    }

    describe.each([Float32Array, Float64Array])('in a %o', (Values) => {
      const rows = (...values) => Values.from(values.flat());

      it('are right where other libraries have gone wrong', async () => {
        const [far, near] = await kl(
          { parts: 2, eta: rows(-500, 0, -0.1343, 0) },
          { parts: 2, eta: rows(20, 0, -0.034, 0) },
        );
        expectRelative([far], [22.178875823], precision === 'float32' ? 1e-6 : 1e-10);
        expectRelative(
          [near],
          [0.000418945582],
          precision === 'float32' ? 1e-2 : Values === Float64Array ? 2e-9 : 1e-6,
        );
      });

      it('give +Infinity where the present parts differ, either way', async () => {
        const [p, q] = [
          rows([1, 2, 0], [1, 2, 3], [1, 2, 0], [0, 5, 0]),
          rows([1, 2, 3], [1, 2, 0], [1, 2, 0], [0, 1, 0]),
        ];
        expect([...(await kl({ lambda: p }, { lambda: q }))]).toEqual([Infinity, Infinity, 0, 0]);
      });

      it('broadcast either side, and take no rows', async () => {
        const [one, many] = [rows(0, 1, -2), Values.from(new Random(1).floats(210, -5, 5))];
        const repeated = many.map((_, i) => one[i % 3]);
        expect(await kl({ eta: one }, { eta: many })).toEqual(await kl({ eta: repeated }, { eta: many }));
        expect(await kl({ eta: many }, { eta: one })).toEqual(await kl({ eta: many }, { eta: repeated }));
        expect(await mgf({ eta: one }, many)).toEqual(await mgf({ eta: repeated }, many));
        expect(await mgf({ eta: many }, one)).toEqual(await mgf({ eta: many }, repeated));
        expect([(await kl({ eta: one }, { eta: [] })).length, (await mgf({ eta: one }, [])).length]).toEqual([0, 0]);
      });

      it('name an invalid row, or make it alone NaN', async () => {
        const [good, bad] = [rows([0, 1, 2], [2, 1, 0]), rows([0, 1, 2], [2, NaN, 0])];
        for (const [field, attempt] of [
          ['p.eta', (options) => kl({ eta: bad }, { eta: good }, options)],
          ['q.eta', (options) => kl({ eta: good }, { eta: bad }, options)],
          ['q.lambda', (options) => kl({ eta: good }, { lambda: bad }, options)],
          ['eta', (options) => mgf({ eta: bad }, good, options)],
          ['t', (options) => mgf({ eta: good }, bad, options)],
        ]) {
          await expect(attempt()).rejects.toMatchObject({ name: 'InvalidRowError', field, row: 1, part: 1 });
          expect([...(await attempt({ onInvalid: 'nan' }))].map(Number.isNaN)).toEqual([false, true]);
        }
      });

      it('let t undo a huge gap', async () => {
        const [eta, t] = [rows(0.5, -(2 ** 80), -Infinity), rows(0, 2 ** 80, 7)];
        const { value, scale } = mgfOracle('eta', [...eta], [...t], [1, 1, 1]);
        expectClose(await mgf({ eta }, t), [value], bound * scale);
      });
    });

    it.each([100, 1025, 8192, 65_536].filter(covers))(
      'hold near rows whose top part differs, at K = %i',
      async (parts) => {
        for (const [pLevels, qLevels] of [
          [
            [0, 0],
            [parts / 16, 0],
          ],
          [
            [parts / 16, 0],
            [0, 0],
          ],
          [
            [parts / 2, 0],
            [parts / 2 + parts / 64, 0],
          ],
        ]) {
          const [p, q] = [pLevels, qLevels].map(([first, rest]) => ({
            parts,
            eta: new Float32Array(parts).fill(rest).with(0, first),
          }));
          const { value } = divergenceOracle('eta', pLevels, qLevels, [1, parts - 1]);
          expectRelative(await kl(p, q), [value], nearBound);
        }
      },
    );

    it('compare eta with lambda', async () => {
      const { value, scale } = divergenceOracle('lambda', [1, 1, 1], [1, 2, 8], [1, 1, 1]);
      expectClose(
        await kl({ eta: Float32Array.of(5, 5, 5) }, { lambda: Float32Array.of(1, 2, 8) }),
        [value],
        bound * scale,
      );
    });

    it('keep what float32 would lose', async () => {
      const p = [1e9, 1e9 + 0.3, 1e9 - 700];
      const q = [3e-7, 0, 2e-6].map((step, i) => p[i] + step);
      expectRelative(await kl({ eta: p }, { eta: q }), [divergenceOracle('eta', p, q, [1, 1, 1]).value], nearBound);
      const t = [-1e9, -1e9 + 0.1, -1e9 + 701];
      const { value, scale } = mgfOracle('eta', p, t, [1, 1, 1]);
      expectClose(await mgf({ eta: p }, t), [value], bound * scale);
    });
  });
}
