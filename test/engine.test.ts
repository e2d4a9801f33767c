// What the engine does whichever back end computes, shown on the CPU.
import { describe, expect, it } from 'vitest';
import { continuousBernoulli, createEngine, evaluateSync, InvalidRowError, maximumLikelihood } from '../dist/index.js';
import { Random } from '../harness/random.js';

const engine = await createEngine({ backend: 'cpu', threads: 1 });
const small = { parts: 2, eta: [0, 1], x: [0.5, 0.5] };
const large = { parts: 2, eta: new Random(1).floats(400_000, -5, 5) };

describe.each([
  ['evaluate', (...args) => engine.evaluate(...args)],
  ['evaluateSync', async (...args) => evaluateSync(...args)],
])('%s', (_, evaluate) => {
  it.each([
    [[undefined, ['mean']], /Expected an object for the batch/],
    [[{ ...small, weight: [2] }, ['totalLogLikelihood']], /Unexpected "weight" in the batch/],
    [[{ ...small, parts: 1 }, ['mean']], /parts must be a whole number from 2 to 65536; got 1/],
    [[{ ...small, parts: 65_537 }, ['mean']], /got 65537/],
    [[{ ...small, parts: '2' }, ['mean']], /got "2"/],
    [[{ ...small, lambda: [1, 1] }, ['mean']], /exactly one of eta and lambda; got both/],
    [[{ parts: 2 }, ['mean']], /got neither/],
    [[{ ...small, eta: [0, 1, 2] }, ['mean']], /eta must hold whole rows of 2 parts; got 3 values/],
    [[{ ...small, eta: [[0, 1]] }, ['mean']], /eta must be flat/],
    [[{ ...small, x: new ArrayBuffer(8) }, ['mean']], /x must be a Float32Array.*got an object of type ArrayBuffer/],
    [[{ parts: 2, eta: new Float32Array(4), x: new Float32Array(6) }, ['mean']], /eta has 2 rows and x has 3/],
    [[{ parts: 2, eta: [0, 1] }, ['logLikelihood']], /logLikelihood needs x/],
    [[{ ...small, weights: [1] }, ['logLikelihood']], /weights apply only to/],
    [[{ ...small, weights: [1, 2] }, ['totalLogLikelihood'], { allPairs: true }], /one entry a pair, 1; got 2/],
    [
      [{ ...small, eta: new Float32Array(2 ** 20 + 2) }, ['mean'], { allPairs: true }],
      /allPairs takes at most 1048576/,
    ],
    [[small, ['covarianceProduct']], /covarianceProduct needs vector/],
    [
      [{ parts: 65_536, eta: new Float32Array(65_536) }, ['covariance']],
      /1 × 65536 × 65536 values, 16384 MiB.*covarianceProduct/,
    ],
    [[{ parts: 1000, eta: new Float32Array(2e6) }, ['covariance']], /2000 × 1000 × 1000 values, 7630 MiB/],
    [[small, []], /outputs must be an array/],
    [[small, 'mean'], /outputs must be an array/],
    [[small, ['means']], /no output "means"/],
    [[small, ['mean'], { closed: true }], /Unexpected "closed" in the options/],
    [[small, ['mean'], { close: 'no' }], /close must be true or false/],
    [[small, ['mean'], { onInvalid: 'skip' }], /onInvalid must be "throw" or "nan"/],
    [[small, ['mean'], { into: { mean: new Float32Array(2) } }], /into.mean must be a Float64Array/],
    [[small, ['mean'], { into: { mean: new Float64Array(1) } }], /into.mean must hold 2 values; got 1/],
    [[small, ['mean'], { into: { logNormalizer: new Float64Array(1) } }], /Unexpected "logNormalizer" in into/],
  ])('refuses mistake %#', async (args, message) => {
    await expect(evaluate(...args)).rejects.toThrow(message);
  });

  it('throws an InvalidRowError that can be told by its class', async () => {
    await expect(evaluate({ ...small, x: [1, 1] }, ['mean'])).rejects.toBeInstanceOf(InvalidRowError);
  });

  it('writes into the given arrays, and only as far as needed', async () => {
    const into = { mean: new Float64Array(2), totalLogLikelihood: Float64Array.of(7, 7) };
    const results = await evaluate(small, ['mean', 'totalLogLikelihood'], { into });
    expect(results.mean).toBe(into.mean);
    expect(results).toEqual(evaluateSync(small, ['mean', 'totalLogLikelihood']));
    expect([...into.totalLogLikelihood]).toEqual([results.totalLogLikelihood[0], 7]);
  });

  it('never writes over an input', async () => {
    const memory = Float64Array.of(0, 1, 0, 0);
    const batch = { parts: 2, eta: memory.subarray(0, 2) };
    await expect(evaluate(batch, ['mean'], { into: { mean: memory.subarray(1) } })).rejects.toThrow(
      'into.mean overlaps eta',
    );
    await evaluate(batch, ['mean'], { into: { mean: memory.subarray(2) } });
    expect([...batch.eta]).toEqual([0, 1]);
  });

  it('reports progress in order, up to the total', async () => {
    const reports = [];
    await evaluate(large, ['logNormalizer'], { onProgress: (progress) => reports.push(progress) });
    expect(reports.length).toBeGreaterThan(2);
    expect(reports.every(({ done }, i) => done > (reports[i - 1]?.done ?? 0))).toBe(true);
    expect(reports.at(-1)).toEqual({ done: 200_000, total: 200_000 });
  });

  it("rejects with the signal's reason", async () => {
    await expect(evaluate(small, ['mean'], { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
  });
});

it.each([
  [() => engine.klDivergence(small, { parts: 3, eta: [0, 1, 2] }), /q.parts must be 2, like p.parts; got 3/],
  [() => engine.klDivergence(small, { parts: 2 }), /q must have exactly one of eta and lambda/],
  [() => engine.klDivergence(large, { parts: 2, eta: [0, 1, 2, 3] }), /p.eta has 200000 rows and q.eta has 2/],
  [() => engine.logMgf(small), /t must be a Float32Array/],
  [() => engine.sample(small, { count: 1.5 }), /count must be a whole number/],
  [() => engine.sample(small, { seed: 'a' }), /seed must be a whole number/],
  [() => engine.sample(small, { counts: 2 }), /Unexpected "counts"/],
  [() => engine.sample(large, { count: 2 ** 31 }), /sample needs \d+ values, more than one array can hold/],
  [() => engine.etaFromMean({ parts: 2, x: [1, 0] }), /Unexpected "x" in the batch/],
  [() => maximumLikelihood(engine, { parts: 2 }), /x must be a Float32Array/],
  [() => continuousBernoulli(engine).evaluate({ logits: [0] }, ['quantile']), /quantile needs u/],
  [() => continuousBernoulli(engine).sample({ logits: [0], probs: [0] }), /exactly one of logits and probs; got both/],
  [async () => continuousBernoulli({}), /Expected an engine from createEngine/],
])('the other methods refuse mistake %#', async (attempt, message) => {
  await expect(attempt()).rejects.toThrow(message);
});

it('the other methods write into a given array, and report progress', async () => {
  const [into, reports] = [new Float64Array(6), []];
  expect(
    await engine.sample(small, { count: 3, seed: 1, into, onProgress: (progress) => reports.push(progress) }),
  ).toBe(into);
  expect([into, reports]).toEqual([await engine.sample(small, { count: 3, seed: 1 }), [{ done: 3, total: 3 }]]);
});

it('lets timers run during a call on the CPU, so that they can abort it', async () => {
  await expect(engine.evaluate(large, ['mean'], { signal: AbortSignal.timeout(0) })).rejects.toHaveProperty(
    'name',
    'TimeoutError',
  );
});

it('rejects an aborted call without waiting for the calls queued before it', async () => {
  let finished = 0;
  const others = Array.from({ length: 50 }, () => engine.evaluate(small, ['mean']).then(() => finished++));
  const controller = new AbortController();
  const call = engine.evaluate(small, ['mean'], { signal: controller.signal });
  controller.abort();
  expect(await call.catch(() => finished)).toBeLessThan(10);
  await Promise.all(others);
});

it('rejects a call in flight when a CPU engine is destroyed', async () => {
  const doomed = await createEngine({ backend: 'cpu' });
  await expect(doomed.evaluate(large, ['mean'], { onProgress: () => doomed.destroy() })).rejects.toThrow('destroyed');
});

it.each([
  [{ backend: 'gpu' }, /backend must be "auto" or "webgpu" or "cpu"/],
  [{ device: {} }, /device must be a GPUDevice/],
  [{ device: null }, /device must be a GPUDevice; got null/],
  [{ backend: 'cpu', device: {} }, /cannot use a device/],
])('createEngine refuses %j', async (options, message) => {
  await expect(createEngine(options)).rejects.toThrow(message);
});

it('prepare says that it needs a GPU', async () => {
  await expect(engine.prepare({ parts: 2, parameter: 'eta', outputs: ['mean'] })).rejects.toThrow(
    'prepare needs a GPU',
  );
});
