import { describe, expect, it } from 'vitest';
import { referenceTruth } from '../harness/errors.js';
import { Random } from '../harness/random.js';
import { evaluateSync, RowStatus } from '../src/index.js';
import { expectClose, expectWithinBounds, ROW_OUTPUTS, TOTALS } from './support/expect.js';
import { onGpuHost } from './support/hosts.js';
import { padded, UNTOUCHED } from './support/layout.js';
import { ALL_TESTS } from './support/sizes.js';

const page = onGpuHost('test/page/encode.ts');
const random = new Random(3);

describe.each([
  { parts: 3, before: 0, between: 1, inPass: false },
  { parts: 3, before: 65, between: 0, inPass: true },
  { parts: 600, before: 131, between: 3, inPass: false },
  // A tile's loads: of 16 bytes, unaligned, strided, from less than 16 bytes, and with no bindings to spare.
  { parts: 10, before: 4, between: 0, asHardware: true, outputs: ['logLikelihood', 'mean', 'logLikelihoodGradient'] },
  { parts: 3, before: 65, between: 0, asHardware: true, outputs: ['logLikelihoodGradient'], rows: 300 },
  { parts: 3, before: 0, between: 1, asHardware: true, outputs: ['logLikelihoodGradient'], rows: 300 },
  { parts: 3, before: 0, between: 0, asHardware: true, outputs: ['logLikelihoodGradient'], rows: 1 },
  { parts: 99, before: 0, between: 0, asHardware: true, outputs: ['logLikelihood', 'logNormalizerGradient'] },
  { parts: 4, before: 0, between: 0, asHardware: true, rows: 300 },
])('offsets and strides: %j', ({ parts, before, between, rows = 67, outputs = ROW_OUTPUTS, ...manner }) => {
  it.each(['no row', 'lambda', 'x'])(
    'with %s broadcast, writes every output and nothing between the rows',
    async (broadcast) => {
      const count = (name) => (name === broadcast ? 1 : rows);
      const batch = {
        parts,
        lambda: random.floats(count('lambda') * parts, 0, 5),
        x: random.compositions(count('x'), parts),
      };
      const widthOf = (name) => (['logNormalizer', 'logLikelihood'].includes(name) ? 1 : parts);
      const [contents, call] = [{}, { rows }];
      for (const name of ['lambda', 'x', ...outputs]) {
        const values = batch[name] ?? new Float32Array(rows * widthOf(name));
        const { words, offset, stride } = padded(values, widthOf(name), before, between);
        contents[name] = words;
        call[name] = { buffer: name, offset, stride: name === broadcast ? 0 : stride };
      }
      const read = await page.encodeCalls({ parts, parameter: 'lambda', outputs }, contents, [call], manner);
      const results = {};
      for (const name of outputs) {
        results[name] = read[name].filter((_, i) => contents[name][i] !== UNTOUCHED);
        expect(read[name].filter((value) => value === UNTOUCHED).length).toBe(before + rows * between);
      }
      expectWithinBounds(batch, results, 'float32', referenceTruth(batch, rows));
    },
  );
});

it('gives each of several encodes before one submit its own result', async () => {
  const [eta, x] = [random.floats(12, -4, 4), random.compositions(5, 3)];
  const calls = [0, 1, 2, 3].map((i) => ({
    rows: 5 - i,
    eta: { buffer: 'both', offset: 12 * i, stride: 0 },
    x: { buffer: 'both', offset: 48 },
    totalLogLikelihood: { buffer: 'totals', offset: 4 * i },
  }));
  const options = { parts: 3, parameter: 'eta', outputs: ['totalLogLikelihood'] };
  const { totals } = await page.encodeCalls(options, { both: Float32Array.of(...eta, ...x), totals: 4 }, calls);
  const expected = calls.map(({ rows }, i) => {
    const batch = { parts: 3, eta: eta.subarray(3 * i, 3 * i + 3), x: x.subarray(0, 3 * rows) };
    return evaluateSync(batch, options.outputs).totalLogLikelihood[0];
  });
  expectClose(totals, expected, 4e-5);
});

it('keeps a bounded cache of parameter blocks, and never spoils one that awaits its submit', async () => {
  const count = 1500;
  const { eta, logNormalizer, madeByRepeat, madeByOldest } = await page.manyLayouts(count);
  const rows = Array.from({ length: count }, (_, i) => [eta[0], eta[1], eta[i + 2], eta[i + 3]]).flat();
  expectWithinBounds({ parts: 2, eta: rows }, { logNormalizer }, 'float32');
  expect([madeByRepeat, madeByOldest]).toEqual([0, 1]);
});

it('writes why each row is invalid to status, and NaN to its outputs', async () => {
  const cases = {
    valid: [0, 1, 0.5, 0.5],
    badParameter: [NaN, 1, 0.5, 0.5],
    noPart: [-Infinity, -Infinity, 0.5, 0.5],
    spread: [0, 2e30, 0.5, 0.5],
    badX: [0, 1, -0.5, 1.5],
    badSum: [0, 1, 0.5, 0.6],
  };
  const { status, out } = await page.encodeCalls(
    { parts: 2, parameter: 'eta', outputs: ['logLikelihood'] },
    { rows: Float32Array.from(Object.values(cases).flat()), out: 6, status: 6 },
    [
      {
        rows: 6,
        eta: { buffer: 'rows', stride: 16 },
        x: { buffer: 'rows', offset: 8, stride: 16 },
        logLikelihood: 'out',
        status: 'status',
      },
    ],
  );
  expect([...status]).toEqual(Object.keys(cases).map((name) => RowStatus[name]));
  expect([...out].map(Number.isNaN)).toEqual([false, true, true, true, true, true]);
});

it('pairs every x with every row of parameters', async () => {
  const batch = { parts: 3, eta: random.floats(15, -3, 3), x: random.floats(21, 0, 50) };
  const options = { close: true, allPairs: true };
  const { out } = await page.encodeCalls(
    { parts: 3, parameter: 'eta', outputs: ['logLikelihood'], ...options },
    { eta: batch.eta, x: batch.x, out: 35 },
    [{ rows: 7, parameterRows: 5, eta: 'eta', x: 'x', logLikelihood: 'out' }],
  );
  expectClose(out, evaluateSync(batch, ['logLikelihood'], options).logLikelihood, 1e-5);
});

it('sets the totals to 0 for zero rows', async () => {
  const stale = () => new Float32Array(3).fill(UNTOUCHED);
  const { total, gradient } = await page.encodeCalls(
    { parts: 3, parameter: 'eta', outputs: TOTALS },
    { input: 3, total: stale(), gradient: stale() },
    [{ rows: 0, eta: 'input', x: 'input', totalLogLikelihood: 'total', totalLogLikelihoodGradient: 'gradient' }],
  );
  expect([...total, ...gradient]).toEqual([0, UNTOUCHED, UNTOUCHED, 0, 0, 0]);
});

it('works on buffers larger than one binding', async () => {
  expect(await page.beyondOneBinding()).toEqual({ pastBinding: true, pastBounds: {} });
});

it.runIf(ALL_TESTS).each([
  { rows: 10_000_000, parts: 2 },
  { rows: 10_000_000, parts: 2, sameRows: true },
  { rows: 90, parts: 8, groups: 32_768 },
])('adds up %j to 1e-6, the same on every run', async (shape) => {
  const { worstError, ...rest } = await page.largeTotals(shape);
  expect(worstError).toBeLessThan(1e-6);
  expect(rest).toEqual({ repeatable: true, lastRowPastBounds: {} });
});

describe('a mistake throws an error that names the argument', () => {
  const good = { rows: 4, eta: 'a', x: 'b', logLikelihood: 'c', mean: 'd' };

  it.each([
    [{ rows: 5 }, /buffer of eta is too short.*need 60 bytes; got 48/],
    [{ mean: { buffer: 'd', offset: 4 } }, /buffer of mean is too short/],
    [{ rows: 1.5 }, /rows must be a whole number/],
    [{ x: undefined }, /x must be a GPUBuffer/],
    [{ x: new Float32Array(12) }, /x must be a GPUBuffer/],
    [{ x: 'notStorage' }, /buffer of x needs the usage GPUBufferUsage.STORAGE/],
    [{ mean: 'a' }, /mean shares its buffer with eta/],
    [{ mean: 'c' }, /mean shares its buffer with logLikelihood/],
    [{ status: 'd' }, /status shares its buffer with mean/],
    [{ eta: { buffer: 'a', offset: 2 } }, /eta.offset must be .* a multiple of 4/],
    [{ eta: { buffer: 'a', stride: 3 } }, /eta.stride must be .* a multiple of 4/],
    [{ eta: { buffer: 'a', stride: 8 } }, /eta.stride must be at least the 12 bytes of a row, or 0/],
    [{ mean: { buffer: 'd', stride: 0 } }, /mean.stride must be at least the 12 bytes of a row;/],
    [{ eta: { buffer: 'a', byteOffset: 4 } }, /Unexpected "byteOffset" in eta/],
    [{ logNormalizer: 'c' }, /Unexpected "logNormalizer"/],
    [{ weights: 'b' }, /Unexpected "weights"/],
  ])('%j', async (mistake, message) => {
    const options = { parts: 3, parameter: 'eta', outputs: ['logLikelihood', 'mean'] };
    await expect(page.encodeCalls(options, { a: 12, b: 12, c: 12, d: 12 }, [{ ...good, ...mistake }])).rejects.toThrow(
      message,
    );
  });

  it('a target that is no encoder', async () => {
    expect(await page.encodeIntoNothing()).toMatch(/needs a GPUCommandEncoder or a GPUComputePassEncoder/);
  });
});
