// How the CPU back end fits jobs into its kernels' memory.
import { describe, expect, it } from 'vitest';
import { Random } from '../harness/random.js';
import { createEngine, evaluateSync } from '../src/index.js';

const random = new Random(3);

describe.each(['float32', 'float64'])('in %s', (precision) => {
  it('all pairs whose results outgrow a block are the same as each pair alone', () => {
    const [parts, parameterRows, rows] = [64, 150, 5];
    const [eta, x] = [random.floats(parameterRows * parts, -9, 9), random.compositions(rows, parts)];
    const weights = random.floats(rows * parameterRows, 0, 2);
    const outputs = ['logLikelihood', 'covariance', 'totalLogLikelihood'];
    const pairs = evaluateSync({ parts, eta, x, weights }, outputs, { allPairs: true, precision });
    for (const index of [0, 63, 64, 127, 128, 149]) {
      const ownWeights = Array.from({ length: rows }, (_, row) => weights[row * parameterRows + index]);
      const batch = { parts, eta: eta.subarray(index * parts, (index + 1) * parts), x, weights: ownWeights };
      const alone = evaluateSync(batch, outputs, { precision });
      expect(pairs.totalLogLikelihood[index] / alone.totalLogLikelihood[0]).toBeCloseTo(1, 6);
      for (let row = 0; row < rows; row++) {
        const pair = row * parameterRows + index;
        expect(pairs.logLikelihood[pair]).toBe(alone.logLikelihood[row]);
        const matrix = pairs.covariance.subarray(pair * parts ** 2, (pair + 1) * parts ** 2);
        expect(matrix.every((value, at) => value === alone.covariance[at])).toBe(true);
      }
    }
  });

  it('jobs that take turns leave nothing behind for one another', async () => {
    const engine = await createEngine({ backend: 'cpu', precision, threads: 1 });
    const batches = [3, 300, 20].map((parts) => ({
      parts,
      eta: random.floats(parts, -9, 9),
      x: random.compositions(Math.ceil(300_000 / parts), parts),
    }));
    const spoil = () =>
      evaluateSync({ parts: 301, eta: new Float32Array(301).fill(NaN) }, ['mean'], { onInvalid: 'nan', precision });
    const results = await Promise.all(
      batches.map((batch) => engine.evaluate(batch, ['logLikelihood'], { onProgress: spoil })),
    );
    for (const [i, batch] of batches.entries()) {
      const { logLikelihood } = evaluateSync(batch, ['logLikelihood'], { precision });
      expect(results[i].logLikelihood.every((value, row) => value === logLikelihood[row])).toBe(true);
    }
  });

  it.each([5, 100, 200, 1000])('tied parts get the same mean at K = %i', (parts) => {
    const { mean } = evaluateSync({ parts, eta: new Float32Array(parts).fill(-7, 1) }, ['mean'], { precision });
    expect(new Set(mean).size).toBe(2);
  });
});
