import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ORACLE_FILE } from '../../harness/vector-files.js';
import { float32RuleFor } from '../../src/batch/rules-float32.js';
import { HARDWARE_POLICY, SOFTWARE_POLICY, tilingFor } from '../../src/gpu/tiling.js';
import { byResidues, bySeries, divergenceOracle, oracle } from './oracle.js';

const fixtures = readFileSync(ORACLE_FILE, 'utf8').trim().split('\n').map(JSON.parse);

it.each([
  { logits: [0, -1], counts: [1, 1] },
  { logits: [0, -1e-9, -3, -40], counts: [2, 1, 5, 3] },
  { logits: [0, -70.5], counts: [1, 63] },
])('the two methods agree to 24 digits on %j', ({ logits, counts }) => {
  const [a, b] = [bySeries, byResidues].map((method) => method(logits, counts));
  const differences = [a.logZ.minus(b.logZ), ...a.means.map((mean, i) => mean.div(b.means[i]).minus(1))];
  expect(Math.max(...differences.map((difference) => difference.abs().toNumber()))).toBeLessThan(1e-24);
});

it('matches the formula for two parts', () => {
  const { logAboveTop, means } = oracle('eta', [0, -2], [1, 1]);
  expect(logAboveTop).toBeCloseTo(Math.log(-Math.expm1(-2) / 2), 15);
  expect(means[1]).toBeCloseTo(1 / 2 - 1 / Math.expm1(2), 15);
});

it("matches the Dirichlet's second moments where the parts tie", () => {
  const { variances, covariances } = oracle('eta', [0, 1e-20], [3, 1]);
  expect(variances).toEqual([3 / 80, 3 / 80]);
  expect([covariances[0][0], covariances[1][0]]).toEqual([-1 / 80, -1 / 80]);
});

it('matches known divergences for two parts', () => {
  expect(divergenceOracle('eta', [-500, 0], [20, 0], [1, 1]).value).toBeCloseTo(22.178875823, 8);
});

it('still gives the stored fixtures', () => {
  for (const { parameter, levels, counts, logAboveTop, means, variances, covariances } of fixtures.filter(
    ({ parts }) => parts === 3,
  )) {
    const values = levels.map((level) => level ?? -Infinity);
    expect(oracle(parameter, values, counts)).toEqual({ logAboveTop, means, variances, covariances });
  }
});

it('has fixtures on both sides of every K at which a kernel changes its form', () => {
  const formOf = (parts) =>
    [HARDWARE_POLICY, SOFTWARE_POLICY]
      .map((policy) => tilingFor(parts, policy))
      .map(({ lanes, blocks, resident, staged }) => [
        lanes,
        blocks > 1,
        resident,
        staged,
        float32RuleFor(parts, false).parts,
      ])
      .join();
  const covered = new Set(fixtures.filter(({ parameter }) => parameter === 'eta').map(({ parts }) => parts));
  const missing = [];
  for (let parts = 2; parts < 65_536; parts++) {
    if (formOf(parts) !== formOf(parts + 1) && !(covered.has(parts) && covered.has(parts + 1))) missing.push(parts);
  }
  expect(missing).toEqual([]);
});
