import { isDeepStrictEqual } from 'node:util';
import { describe } from 'vitest';
import * as local from '../../harness/engines.js';
import { HARDWARE_POLICY, SOFTWARE_POLICY, tilingFor } from '../../src/gpu/tiling.js';
import { onGpuHost } from '../support/hosts.js';
import { describeBernoulli } from './bernoulli.js';
import { describeInputs } from './inputs.js';
import { describeInvalidRows } from './invalid-rows.js';
import { describeInverse } from './inverse.js';
import { describeMixture } from './mixture.js';
import { describeMoments } from './moments.js';
import { describePairs } from './pairs.js';
import { describeProperties } from './properties.js';
import { describeSampling } from './sampling.js';
import { describeShapes } from './shapes.js';
import { describeTotals } from './totals.js';
import { describeVectors } from './vectors.js';

/** The one suite that every back end must pass. */
export function describeConformance(name, covers = (_parts) => true) {
  const onCpu = name.includes('cpu');
  describe(onCpu ? name : `GPU (${name})`, () => {
    const host = onCpu ? local : onGpuHost('harness/engines.ts');
    const subject = {
      precision: name === 'cpu' ? 'float64' : 'float32',
      // Where the two tilings agree, the hardware one has run the very same shaders.
      covers: (parts) =>
        covers(parts) &&
        (name !== 'software' ||
          !isDeepStrictEqual(tilingFor(parts, HARDWARE_POLICY, 1), tilingFor(parts, SOFTWARE_POLICY, 1))),
    };
    for (const method of [
      'evaluate',
      'call',
      'callFit',
      'callBernoulli',
      'checkHardRows',
      'checkLargeBatch',
      'checkCovariance',
      'checkDraws',
    ]) {
      subject[method] = (...args) => host[method](name, ...args);
    }
    describeVectors(subject);
    describeInputs(subject);
    describeShapes(subject);
    describeInvalidRows(subject);
    describeTotals(subject);
    describeProperties(subject);
    describeMoments(subject);
    describePairs(subject);
    describeMixture(subject);
    describeInverse(subject);
    describeSampling(subject);
    // Its shaders do not depend on the tiling.
    if (name !== 'software') describeBernoulli(subject);
  });
}
