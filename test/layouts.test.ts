import { describe, expect, it } from 'vitest';
import { Random } from '../harness/random.js';
import { ORACLE_FILE, readVectors } from '../harness/vector-files.js';
import { evaluateSync } from '../src/index.js';
import { expectClose, expectWithinBounds } from './support/expect.js';
import { onGpuHost } from './support/hosts.js';
import { ALL_TESTS } from './support/sizes.js';

const page = onGpuHost('test/page/layouts.ts');
const encoding = onGpuHost('test/page/encode.ts');

const LAYOUTS = [{ planar: true }, { format: 'f16' }, { format: 'f16', planar: true }];
const [PLANAR, , PLANAR_HALVES] = LAYOUTS;

/** A short row in every layout, and rows that threads share in those that pair their values. All take minutes. */
function isCovered(parts, parameter, { format, planar }) {
  if (ALL_TESTS || parts === 3) return true;
  return parameter === 'eta' && format === 'f16' && parts === (planar ? 33 : 13);
}

const all = (names, layout) => Object.fromEntries(names.map((name) => [name, layout]));
const input = (values, width) => ({ values, width, rows: values.length / width });

/** The results with these layouts for the inputs, after checking that the outputs' layouts only move and round them. */
async function resultsIn(options, call, layout, asHardware) {
  const [inputs, outputs] = [call.inputs, call.outputs].map((some) => all(Object.keys(some), layout));
  const [{ results }] = await page.runInLayouts({ ...options, layouts: inputs }, call, asHardware);
  const round = layout.format === 'f16' ? Math.f16round : Number;
  const expected = Object.fromEntries(Object.entries(results).map(([name, values]) => [name, values.map(round)]));
  const runs = await page.runInLayouts({ ...options, layouts: { ...inputs, ...outputs } }, call, asHardware);
  expect(runs).toEqual(Array(2).fill({ results: expected, spoilt: [] }));
  return results;
}

describe.each(LAYOUTS)('in the layout %j', (layout) => {
  const round = layout.format === 'f16' ? Math.f16round : Number;
  for (const { parts, parameter, rows, batch } of readVectors(ORACLE_FILE)) {
    if (!isCovered(parts, parameter, layout)) continue;
    it(`the vectors of ${parameter} at K = ${parts} hold, as rounded`, async () => {
      const rounded = { parts, [parameter]: batch[parameter].map(round), x: batch.x.map(round) };
      // Two outputs in the tile would give a row of 32 parts a thread more threads, whose sums round differently.
      const vectors = parts % 32 === 0 ? ['mean'] : ['mean', 'logLikelihoodGradient'];
      const names = ['logNormalizer', 'logLikelihood', ...vectors];
      const outputs = Object.fromEntries(names.map((name, i) => [name, { rows, width: i < 2 ? 1 : parts }]));
      const inputs = { [parameter]: input(rounded[parameter], parts), x: input(rounded.x, parts) };
      const options = { parts, parameter, outputs: names, close: true };
      const results = await resultsIn(options, { counts: { rows }, inputs, outputs }, layout, true);
      // Rounding makes some rows invalid: those past the range of f16.
      const { logNormalizer } = evaluateSync(rounded, ['logNormalizer'], { close: true, onInvalid: 'nan' });
      expect([...results.logNormalizer].map(Number.isNaN)).toEqual([...logNormalizer].map(Number.isNaN));
      const valid = (values) =>
        values.filter((_, at) => !Number.isNaN(logNormalizer[Math.floor((at * rows) / values.length)]));
      const ofValid = (some) =>
        Object.fromEntries(
          Object.entries(some).map(([name, values]) => [name, values.filter ? valid(values) : values]),
        );
      expectWithinBounds(ofValid(rounded), ofValid(results), 'float32');
    });
  }
});

describe('every kernel takes planar f16, with an odd number of values', () => {
  const [rows, parts, random] = [67, 3, new Random(2)];
  const numbers = (count, width, least = -4) => input(random.floats(count * width, least, 4).map(Math.f16round), width);
  const x = input(random.compositions(rows, parts).map(Math.f16round), parts);
  const [eta, weights, onEta] = [numbers(rows, parts), numbers(rows, 1, 0), { parts, parameter: 'eta' }];
  const [single, vector, total] = [
    { rows, width: 1 },
    { rows, width: parts },
    { rows: 1, width: parts },
  ];
  it.each([
    [
      onEta,
      { eta, vector: numbers(rows, parts) },
      { mode: vector, covariance: { rows, width: 9 }, covarianceProduct: vector },
    ],
    [onEta, { eta, x, weights }, { logLikelihoodGradient: vector, totalLogLikelihoodGradient: total }],
    [
      { ...onEta, allPairs: true },
      { eta: numbers(5, parts), x, logPrior: numbers(5, 1) },
      { logMixture: single },
      { parameterRows: 5 },
    ],
    [onEta, { eta, q: numbers(rows, parts) }, { klDivergence: single }],
    [onEta, { eta, t: numbers(rows, parts) }, { logMgf: single }],
    [onEta, { eta }, { sample: { rows: 3 * rows, width: parts } }, { count: 3, seed: 1 }],
    [{ parts }, { mean: x }, { etaFromMean: vector }],
    [{ parts }, { x, weights }, { eta: total }],
    [{ parts, terms: 5 }, { predictors: numbers(rows, 5), coefficients: numbers(1, 15) }, { mean: vector }],
    [{ parameter: 'logits' }, { logits: numbers(rows, 1) }, { mean: single }],
  ])('case %#', async (shape, inputs, outputs, counts) => {
    const [options, call] = [
      { ...shape, outputs: Object.keys(outputs) },
      { counts: { rows, ...counts }, inputs, outputs },
    ];
    const [plain] = await page.runInLayouts(options, call);
    expect(await resultsIn(options, call, PLANAR_HALVES)).toEqual(plain.results);
  });
});

it('every f16 value is read as it is', async () => {
  const values = new Float32Array(new Float16Array(new Uint16Array(2 ** 16).map((_, bits) => bits).buffer));
  // With the other part absent, log Z is the logit itself.
  const eta = input(
    Float32Array.from({ length: 2 ** 17 }, (_, at) => (at % 2 ? -Infinity : values[at / 2])),
    2,
  );
  const call = { counts: { rows: 2 ** 16 }, inputs: { eta }, outputs: { logNormalizer: { rows: 2 ** 16, width: 1 } } };
  const options = { parts: 2, parameter: 'eta', outputs: ['logNormalizer'] };
  const [plain] = await page.runInLayouts(options, call);
  const { logNormalizer } = await resultsIn(options, call, { format: 'f16' });
  expect(logNormalizer).toEqual(plain.results.logNormalizer);
  expectClose(logNormalizer.subarray(0, 0x3c00), values.subarray(0, 0x3c00), 2e-6);
});

it('takes a Float16Array from the host', async () => {
  const means = await page.evaluateFloat16([0.1, 2, -Infinity, 3, -7.3, 0]);
  expect(means[0]).toEqual(means[1]);
});

it.each([
  [{ logits: PLANAR }, {}, /Unexpected "logits" in layouts; expected any of eta, mean/],
  [{ eta: { format: 'f64' } }, {}, /layouts.eta.format must be "f32" or "f16"/],
  [{}, { eta: { buffer: 'a', partStride: 16 } }, /Unexpected "partStride" in eta/],
  [
    { mean: PLANAR },
    { mean: { buffer: 'b', partStride: 12 } },
    /mean.partStride must be at least the 16 bytes of a plane/,
  ],
  [{ eta: PLANAR }, { eta: { buffer: 'a', partStride: 20 } }, /buffer of eta is too short/],
  [{ eta: PLANAR_HALVES }, { eta: { buffer: 'a', offset: 1 } }, /eta.offset must be .* a multiple of 2/],
])('refuses the layouts %j with the arguments %j', async (layouts, changes, message) => {
  const options = { parts: 3, parameter: 'eta', outputs: ['mean'], layouts };
  const call = { rows: 4, eta: 'a', mean: 'b', ...changes };
  await expect(encoding.encodeCalls(options, { a: 12, b: 12 }, [call])).rejects.toThrow(message);
});
