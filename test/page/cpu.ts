// The CPU back end in a page, or in a service worker.
import { createEngine, evaluateSync } from 'continuous-categorical';
import { pastBounds, sampledErrors } from '../../harness/errors.js';
import { disguised } from '../../harness/gpu.js';
import { Random } from '../../harness/random.js';

const [parts, rows] = [10, 100_000];
const batch = { parts, eta: new Random(1).floats(rows * parts, -6, 6) };
const OUTPUTS = ['logNormalizer', 'mean'];

/** Counts the calls of a method, which goes on working. */
function countCalls(owner, name) {
  const counter = { calls: 0 };
  const original = owner?.[name];
  if (!original) return counter;
  owner[name] = function (...args) {
    counter.calls++;
    return original.apply(this, args);
  };
  return counter;
}

/** Repeats a large call until a worker has helped, or so many times. */
export async function computeLargeCalls(most) {
  const messages = countCalls(globalThis.Worker?.prototype, 'postMessage');
  const engine = await createEngine({ backend: 'cpu', precision: 'float32' });
  const expected = evaluateSync(batch, OUTPUTS, { precision: 'float32' });
  let same = true;
  for (let call = 0; call < most && messages.calls === 0; call++) {
    const { mean } = await engine.evaluate(batch, OUTPUTS);
    same &&= mean.every((value, i) => value === expected.mean[i]);
  }
  const emptyModule = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
  return {
    same,
    pastBounds: pastBounds(sampledErrors(batch, expected, rows, 500), parts, 'float32'),
    usedWorkers: messages.calls > 0,
    hasWebAssembly: await WebAssembly.compile(emptyModule).then(Boolean, () => false),
  };
}

/** Which calls reach the GPU when `auto` takes the adapter for hardware. */
export async function callsOnGpu() {
  const adapter = await navigator.gpu.requestAdapter();
  const requestDevice = async (descriptor) => disguised(await adapter.requestDevice(descriptor), false);
  const { features, limits } = adapter;
  navigator.gpu.requestAdapter = async () => ({
    info: { description: 'test adapter' },
    features,
    limits,
    requestDevice,
  });
  const engine = await createEngine();
  const submits = countCalls(engine.device.queue, 'submit');
  const usesGpu = async (call) => {
    const before = submits.calls;
    await call();
    return submits.calls > before;
  };
  const small = { parts, eta: batch.eta.subarray(0, 1000 * parts) };
  const given = await createEngine({ device: engine.device });
  return {
    backend: engine.backend,
    small: await usesGpu(() => engine.evaluate(small, OUTPUTS)),
    large: await usesGpu(() => engine.evaluate(batch, OUTPUTS)),
    smallDraws: await usesGpu(() => engine.sample(small, { seed: 1 })),
    smallOnGivenDevice: await usesGpu(() => given.evaluate(small, OUTPUTS)),
  };
}
