import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readVectors, vectorFiles } from '../../harness/vector-files.js';
import { FLOAT32_RULES as RULES } from '../../src/batch/rules-float32.js';
import { expectWithinBounds } from '../support/expect.js';

/** As many as one shader takes. The mean and the gradient of log Z differ only by lambda. */
const FIRST_ORDER = {
  eta: ['logNormalizer', 'logLikelihood', 'entropy', 'mean', 'logLikelihoodGradient'],
  lambda: ['logNormalizer', 'logLikelihood', 'entropy', 'logNormalizerGradient', 'logLikelihoodGradient'],
};

export function describeVectors({ evaluate, checkHardRows, precision, covers }) {
  // A rule's errors are largest at the most parts that it serves. The CPU's rules have a test of their own.
  const hardest = precision === 'float32' ? [...RULES.slice(0, -1).map(({ parts }) => parts), 1024] : [];
  for (const parts of hardest.filter(covers)) {
    it(`seeded hard rows at K = ${parts}`, async () => {
      expect(await checkHardRows(parts, FIRST_ORDER.eta)).toEqual({});
    });
  }
  if (precision === 'float32' && covers(5)) {
    it('their second moments, down to the smallest normal number', async () => {
      expect(await checkHardRows(5, ['variance', 'covarianceProduct', 'covariance', 'mode'])).toEqual({});
    });
  }
  for (const path of vectorFiles()) {
    const batches = readVectors(path).filter(({ parts }) => covers(parts));
    if (batches.length === 0) continue;
    describe(basename(path), () => {
      for (const { parts, parameter, rows, batch, truth, vector, momentOutputs } of batches) {
        it(`${rows} rows of ${parameter} at K = ${parts}`, async () => {
          expectWithinBounds(batch, await evaluate(batch, FIRST_ORDER[parameter]), precision, truth);
        });
        if (momentOutputs.length === 0) continue;
        it(`their ${momentOutputs.join(', ')} at K = ${parts}`, async () => {
          const withVector = { ...batch, x: undefined, vector };
          expectWithinBounds(withVector, await evaluate(withVector, [...momentOutputs, 'mode']), precision, truth);
        });
      }
    });
  }
}
