import { describe, expect, it } from 'vitest';
import { expectClose } from './support/expect.js';
import { onGpuHost } from './support/hosts.js';
import { ALL_TESTS } from './support/sizes.js';

const page = onGpuHost('test/page/lifetime.ts');

describe('a lost device', () => {
  it.each([undefined, 1])(
    "is replaced if it is the engine's own, and the batch finishes (parameter rows: %s)",
    async (rows) => {
      expect(await page.loseOwnDevice(rows)).toEqual({
        during: {},
        between: {},
        lost: 3,
        oldKernel: expect.stringMatching(/^DeviceLostError/),
      });
    },
  );

  it.each([
    [false, /^DeviceLostError: The GPU device was lost/],
    [true, /^DeviceLostError: .* No other could be had/],
  ])(
    'rejects when no replacement works, and the engine recovers later (no adapter: %s)',
    async (noAdapter, message) => {
      expect(await page.loseEveryDevice(noAdapter)).toEqual({
        failure: expect.stringMatching(message),
        afterwards: {},
      });
    },
  );

  it("rejects, saying so, if it is the caller's", async () => {
    const message = expect.stringMatching(/^DeviceLostError: The GPU device was lost.*passed to createEngine/);
    expect(await page.loseCallersDevice()).toEqual([message, message, message]);
  });
});

it('any failed allocation rejects the call, reaches no scope of the caller, and leaves the engine working', async () => {
  const outcomes = (await page.failEachAllocation()).slice(0, -1);
  expect(outcomes.length).toBeGreaterThan(8);
  for (const outcome of outcomes) {
    expect(outcome).toEqual({
      failure: expect.stringMatching(/out of memory|WebGPU reported/),
      retry: 'no error',
      afterwards: {},
    });
  }
});

it('a failed mapping rejects the call, and is not taken for a lost device', async () => {
  expect(await page.failOneMapping()).toEqual({
    failure: 'Error: The results could not be read from the GPU: no memory to map',
    afterwards: {},
  });
});

it('takes arrays in shared or resizable memory', async () => {
  expect(await page.unusualMemory()).toEqual({});
});

describe('destroy', () => {
  const destroyed = expect.stringMatching(/The engine was destroyed/);

  it("rejects calls in flight and later ones, and frees our buffers but not the caller's two", async () => {
    expect(await page.destroyMidCall()).toEqual({
      failures: [destroyed, destroyed, destroyed, destroyed],
      liveBuffers: 2,
      own: Float32Array.of(1, 2, 3),
    });
  });

  it('destroys a device that the engine made', async () => {
    expect(await page.destroyOwnDevice()).toEqual({ call: destroyed, reason: 'destroyed' });
  });
});

it('an aborted call stops early and writes nothing after it has rejected', async () => {
  expect(await page.abortMidCall()).toEqual({
    failure: expect.stringMatching(/^AbortError/),
    lastWritten: false,
    writtenLater: false,
    afterwards: {},
  });
});

it.runIf(ALL_TESTS)('200 overlapping calls of mixed K and size each match the CPU', async () => {
  expect(await page.overlappingCalls(200)).toEqual(new Array(200).fill({}));
});

it.runIf(ALL_TESTS)('live buffers and bytes are flat over 10,000 calls', async () => {
  const history = await page.manyCalls(10_000);
  expect(history).toEqual(new Array(10).fill(history[0]));
});

it('encodes of ever new sizes soon stop creating buffers', async () => {
  expect(await page.manyEncodes(10_000)).toBeLessThan(100);
});

it.runIf(ALL_TESTS)('holds under 256 MiB of buffers over 20 overlapping calls of all pairs', async () => {
  expect(await page.manyPairedCalls(20)).toBeLessThan(256 * 2 ** 20);
});

it.runIf(ALL_TESTS)('holds under 256 MiB of buffers with every output and every slot in use', async () => {
  expect(await page.peakBytes(1_100_000, 2)).toBeLessThan(256 * 2 ** 20);
});

it("'auto' takes the CPU rather than a software adapter, and gives float32 either way", async () => {
  const { backend, software, mean } = await page.automaticChoice();
  expect(backend).toBe(software ? 'cpu' : 'webgpu');
  expect(mean).toBeInstanceOf(Float32Array);
  expectClose(mean, [0.5, 0.5], 2.5e-6);
});
