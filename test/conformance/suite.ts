import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import * as local from '../../harness/engines.js';
import { HARDWARE_POLICY, SOFTWARE_POLICY, tilingFor } from '../../src/gpu/tiling.js';
import { onGpuHost } from '../support/hosts.js';
import { ALL_TESTS } from '../support/sizes.js';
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

const SECTIONS = [
  describeVectors,
  describeInputs,
  describeShapes,
  describeInvalidRows,
  describeTotals,
  describeProperties,
  describeMoments,
  describePairs,
  describeMixture,
  describeInverse,
  describeSampling,
  describeBernoulli,
];

/** For a GPU that differs from the hardware one only in its arithmetic or its tiling. The whole suite takes minutes. */
export function describeNumerics(name, vectorParts, otherParts) {
  if (ALL_TESTS) return describeConformance(name);
  describeConformance(name, (parts) => vectorParts.includes(parts), [describeVectors]);
  describeConformance(name, (parts) => otherParts.includes(parts), [describePairs, describeInverse]);
}

/** The one suite that every back end must pass. */
export function describeConformance(name, covers = (_parts) => true, sections = SECTIONS) {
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
    // The continuous Bernoulli's shaders do not depend on the tiling.
    for (const section of sections) if (name !== 'software' || section !== describeBernoulli) section(subject);
    if (!onCpu) it('needed no plainer variant', async () => expect(await host.failedChecks(name)).toEqual([]));
  });
}
