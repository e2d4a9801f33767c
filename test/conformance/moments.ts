import { describe, expect, it } from 'vitest';
import { boundOf } from '../../harness/errors.js';
import { Random } from '../../harness/random.js';
import { ORACLE_FILE, readVectors } from '../../harness/vector-files.js';
import { expectClose, expectRelative, expectWithinBounds, FURTHER_OUTPUTS, ROW_OUTPUTS } from '../support/expect.js';

const EVERY_OUTPUT = [...ROW_OUTPUTS, ...FURTHER_OUTPUTS];

export function describeMoments({ evaluate, checkCovariance, precision, covers }) {
  const random = new Random(13);
  const batchOf = (parameterRows, rows, Values = Float32Array) => ({
    parts: 3,
    eta: Values.from(random.floats(3 * parameterRows, -9, 9)),
    x: random.compositions(rows, 3),
    vector: Values.from(random.floats(3 * rows, -2, 2)),
  });

  describe('moments', () => {
    it.each(
      [
        [1025, [3, 4, 7, 8, 10, 11, 12, 13]],
        [4096, [10]],
      ].filter(([size]) => covers(size)),
    )('give a full, symmetric covariance at K = %i', async (size, rows) => {
      const { batch, truth } = readVectors(ORACLE_FILE).find(
        ({ parts, parameter }) => parts === size && parameter === 'eta',
      );
      for (const row of rows) {
        const eta = batch.eta.slice(row * size, (row + 1) * size);
        const { error, symmetric } = await checkCovariance({ parts: size, eta }, truth.moments(row));
        expect([error < boundOf('covariance', size, precision), symmetric], `row ${row}: ${error}`).toEqual([
          true,
          true,
        ]);
      }
    });

    it.each([
      [70, 70, Float32Array],
      [1, 70, Float32Array],
      [70, 1, Float32Array],
      [70, 70, Float64Array],
    ])('come with every other output in one call: %i rows of eta, %i of x and vector, %o', async (...shape) => {
      const batch = batchOf(...shape);
      expectWithinBounds(batch, await evaluate(batch, EVERY_OUTPUT), precision);
    });

    it('work on a broadcast row that threads share', async () => {
      const batch = { parts: 513, eta: random.floats(513, -300, 0), vector: random.floats(3 * 513, -1, 1) };
      expectWithinBounds(batch, await evaluate(batch, ['logNormalizer', 'variance', 'covarianceProduct']), precision);
    });

    it('work on all pairs, where vector goes with x', async () => {
      const batch = batchOf(2, 5);
      const twice = (values) => new Float32Array(30).map((_, i) => values[3 * Math.floor(i / 6) + (i % 3)]);
      const results = await evaluate(batch, EVERY_OUTPUT, { allPairs: true });
      expectWithinBounds({ ...batch, x: twice(batch.x), vector: twice(batch.vector) }, results, precision);
    });

    it('are NaN for an invalid row alone', async () => {
      const batch = batchOf(3, 3);
      for (const [field, value] of [
        ['eta', NaN],
        ['vector', NaN],
        ['vector', -Infinity],
        ['vector', 2e30],
      ]) {
        for (const Values of [Float32Array, Float64Array]) {
          const spoilt = { ...batch, [field]: Values.from(batch[field]).fill(value, 4, 5) };
          await expect(evaluate(spoilt, EVERY_OUTPUT)).rejects.toMatchObject({ field, row: 1, part: 1 });
          for (const values of Object.values(await evaluate(spoilt, EVERY_OUTPUT, { onInvalid: 'nan' }))) {
            expect([...values].map(Number.isNaN)).toEqual(
              Array.from(values, (_, i) => Math.floor((3 * i) / values.length) === 1),
            );
          }
        }
      }
    });

    it('lose nothing to an offset of a float64 vector', async () => {
      const batch = { ...batchOf(1, 1, Float64Array), vector: [0.25, -1, 0.5] };
      const shifted = { ...batch, vector: batch.vector.map((value) => value + 1e12) };
      expectWithinBounds(batch, await evaluate(shifted, EVERY_OUTPUT), precision);
    });

    it('give the standard deviation, which is 0 for an absent part and NaN for an invalid row', async () => {
      const batch = { parts: 3, eta: Float32Array.of(0, 0, 0, 100, 0, -Infinity, 0, NaN, 0) };
      const { standardDeviation } = await evaluate(batch, ['standardDeviation'], { onInvalid: 'nan' });
      const uniform = Math.sqrt(1 / 18);
      const bound = boundOf('variance', 3, precision);
      expectRelative(standardDeviation.subarray(0, 6), [uniform, uniform, uniform, 0.01, 0.01, 0], bound);
      expect([...standardDeviation.subarray(6)]).toEqual([NaN, NaN, NaN]);
    });

    it('find the mode among logits that float32 would tie', async () => {
      const { mode } = await evaluate({ parts: 3, eta: [0, -1e-60, -0, 1e12, 1e12 + 1, -Infinity] }, ['mode']);
      expectClose(mode, [0.5, 0, 0.5, 0, 1, 0], 0);
    });

    it('are right where other libraries have gone wrong', async () => {
      const batch = { parts: 2, eta: [0.005, 0, -100, 0, 20, 0], x: [0.9, 0.1] };
      const { variance, logLikelihood } = await evaluate(batch, ['variance', 'logLikelihood']);
      expectRelative([variance[0], variance[2]], [0.08333322916677, 1e-4], boundOf('variance', 2, precision));
      expectClose([logLikelihood[2]], [0.995732276], precision === 'float32' ? 6e-6 : 5e-10);
    });
  });
}
