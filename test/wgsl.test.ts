import { expect, it } from 'vitest';
import { drawStatistics, looksExact } from '../harness/draws.js';
import { referenceTruth } from '../harness/errors.js';
import { hardLogits } from '../harness/hard-rows.js';
import { pairErrors, readPairs } from '../harness/pairs.js';
import { Random } from '../harness/random.js';
import { ORACLE_FILE, readVectors } from '../harness/vector-files.js';
import { RowStatus } from '../src/index.js';
import { wgsl } from '../src/wgsl.js';
import { expectWithinBounds } from './support/expect.js';
import { onGpuHost } from './support/hosts.js';
import { among } from './support/sizes.js';

const page = onGpuHost('test/page/wgsl.ts');

for (const { parts, parameter, batch, truth } of readVectors(ORACLE_FILE)) {
  if (parts > 256 || !among([3, 13, 65])(parts)) continue;
  it(`matches the oracle in a compute shader, from ${parameter} at K = ${parts}`, async () => {
    const { all, singly } = await page.callFromCompute({ parts, parameter }, batch[parameter], batch.x);
    expectWithinBounds(batch, all, 'float32', truth);
    expectWithinBounds(batch, singly, 'float32', truth);
  });
}

it.each([2, 5, 12, 64, 256].filter(among([5, 12, 64])))(
  'gives the entropy and the variance of hard rows at K = %i',
  async (parts) => {
    const rows = Math.ceil(2 ** 12 / parts);
    const batch = { parts, eta: hardLogits(rows, parts, new Random(parts)) };
    const call = (width, body) => page.callForEachRow({ parts }, batch.eta, batch.eta, width, body);
    const entropy = await call(1, '(*out)[0] = cc_entropy(first[row]);');
    const variance = await call(parts, '*out = cc_variance(first[row]);');
    expectWithinBounds(batch, { entropy, variance }, 'float32', referenceTruth(batch, rows));
  },
);

for (const pairs of readPairs().filter(({ parts }) => parts <= 256 && among([3, 10, 13])(parts))) {
  const { parts, parameter, p, q } = pairs;
  it(`gives the divergence from ${parameter} at K = ${parts}`, async () => {
    const body = '(*out)[0] = cc_klDivergence(first[row], second[row]);';
    const divergences = await page.callForEachRow({ parts, parameter }, p[parameter], q[parameter], 1, body);
    const { divergence, near } = pairErrors(pairs, divergences, divergences);
    expect(divergence).toBeLessThan(1e-5);
    expect(near).toBeLessThan(1e-2);
  });
}

it('scores many x against a row that is solved once, with another solved in between', async () => {
  const [random, parts] = [new Random(3), 5];
  const batch = { parts, eta: random.floats(parts, -5, 5), x: random.compositions(100, parts) };
  const body = 'let solved = cc_solve(second[0]); _ = cc_mean(first[row]); (*out)[0] = cc_score(solved, first[row]);';
  const logLikelihood = await page.callForEachRow({ parts }, batch.x, batch.eta, 1, body);
  expectWithinBounds(batch, { logLikelihood }, 'float32', referenceTruth(batch, 100));
});

it.each([[[0, 1, -2]], [[20, ...Array(11).fill(0)]]])('draws exactly from %j', async (logits) => {
  const [eta, parts] = [Float32Array.from(logits), logits.length];
  const rows = new Float32Array(20_000 * parts);
  const draws = await page.callForEachRow(
    { parts },
    rows,
    eta,
    parts,
    '*out = cc_sample(second[0], 7, row / 9, row % 9);',
  );
  expect(looksExact(drawStatistics(eta, draws))).toBe(true);
});

it('closes x, and gives an invalid row its status and NaN', async () => {
  const batch = { parts: 3, eta: new Random(1).floats(6, -2, 2), x: Float32Array.of(5, 0, 7, 0, 0, 0) };
  const { status, all } = await page.callFromCompute({ parts: 3, close: true }, batch.eta, batch.x);
  expect([...status]).toEqual([RowStatus.valid, RowStatus.badSum]);
  expect([...all.mean.subarray(3), all.logLikelihood[1]]).toEqual([NaN, NaN, NaN, NaN]);
  expectWithinBounds(batch, { ...all, logNormalizer: all.logNormalizer.subarray(0, 1) }, 'float32');
});

it('works in a fragment shader', async () => {
  const pixels = await page.callFromFragment(16);
  const eta = Array.from({ length: 16 }, (_, i) => [i, 0, -Infinity]).flat();
  const results = { mean: pixels.filter((_, i) => i % 4 < 3), logNormalizer: pixels.filter((_, i) => i % 4 === 3) };
  expectWithinBounds({ parts: 3, eta }, results, 'float32');
});

it.each([1e-8, 0, -1e-8])('finds the first top part when fused arithmetic leaves its gap at %d', async (gap) => {
  expect(await page.topPartOf(Float32Array.of(3, 1, gap, 2, 5, gap, gap, 4))).toBe(2);
});

it('declares no binding or entry point, and no name without the prefix', () => {
  const topLevel = wgsl({ parts: 40, parameter: 'lambda', prefix: 'my_' }).match(/^[^\s}].*/gm);
  expect(topLevel.filter((line) => !/^(fn|struct|const|alias|var<private>) my_/.test(line))).toEqual([]);
});

it.each([
  [{ parts: 257 }, /parts must be a whole number from 2 to 256/],
  [{ parts: 3, prefix: '1 ' }, /prefix must be a letter/],
  [{ parts: 3, parameter: 'logits' }, /parameter must be "eta" or "lambda"/],
])('refuses %j', (options, message) => {
  expect(() => wgsl(options)).toThrow(message);
});
