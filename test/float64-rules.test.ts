import { expect, it } from 'vitest';
import { pastBounds, worstErrors } from '../harness/errors.js';
import { hardLevels } from '../harness/hard-rows.js';
import { Random } from '../harness/random.js';
import { shuffledLevels } from '../harness/vectors.js';
import { FLOAT64_RULES as RULES } from '../src/batch/rules-float64.js';
import { evaluateSync } from '../src/index.js';
import { oracle } from './oracle/oracle.js';
import { ALL_TESTS } from './support/sizes.js';

const ROWS = 24;
const OUTPUTS = ['logNormalizer', 'entropy', 'mean', 'variance', 'covariance', 'covarianceProduct'];

// Both sides of each change of rule, and of the first rescaling of the product.
const PRESENT = [1, 2, ...RULES.slice(0, -1).flatMap(({ parts }) => [parts, parts + 1]), 256, 257];

it.runIf(ALL_TESTS).each(PRESENT)('the CPU stays within the bounds on hard rows with %i present parts', (present) => {
  const random = new Random(present);
  for (let row = 0; row < ROWS; row++) {
    const { gaps, counts } = hardLevels(present, random);
    const absent = present === 1 || row % 3 === 0 ? 1 + row : 0;
    const levels = [...gaps, Infinity].map((gap) => -gap);
    const { logAboveTop, means, variances, covariances } = oracle('eta', levels, [...counts, absent]);
    const levelOf = shuffledLevels([...counts, absent], random);
    const mean = levelOf.map((level) => means[level]);
    const batch = {
      parts: levelOf.length,
      eta: levelOf.map((level) => levels[level]),
      vector: mean.map((value) => random.uniform(-1, 1) / Math.max(value, 1e-29)),
    };
    const truth = { logAboveTop: [logAboveTop], mean, moments: () => ({ levelOf, variances, covariances }) };
    const errors = worstErrors(batch, evaluateSync(batch, OUTPUTS), truth, 'float64');
    expect(pastBounds(errors, batch.parts, 'float64'), `${counts} parts at ${gaps}`).toEqual({});
  }
});
