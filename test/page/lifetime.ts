import { createEngine } from '../../dist/index.js';
import { pastBounds, sampledErrors } from '../../harness/errors.js';
import { plainDevice, readFloats, storageBuffer, submit } from '../../harness/gpu.js';
import { Random } from '../../harness/random.js';
import { failureOf, onOwnDevice } from './support.js';

const OUTPUTS = ['logLikelihood', 'mean'];

function batchOf(rows, parts = 3, parameterRows = rows) {
  const random = new Random(rows);
  return { parts, eta: random.floats(parameterRows * parts, -6, 6), x: random.compositions(rows, parts) };
}

/** Seven chunks. */
const largeBatch = (parameterRows) => batchOf(1_100_000, 3, parameterRows);

async function wrongOutputs(engine, batch, options) {
  const results = await engine.evaluate(batch, OUTPUTS, options);
  return pastBounds(sampledErrors(batch, results, results.logLikelihood.length, 3000), batch.parts, 'float32');
}

/** Options that act once so many chunks are done. */
function afterChunks(counts, act) {
  let done = 0;
  return { onProgress: () => counts.includes(++done) && act() };
}

async function onEnginesDevice(scenario) {
  const engine = await createEngine({ backend: 'webgpu' });
  return scenario(engine).finally(() => engine.destroy());
}

export function loseOwnDevice(parameterRows) {
  return onEnginesDevice(async (engine) => {
    const devices = new Set();
    const lose = () => {
      devices.add(engine.device);
      engine.device.destroy();
    };
    const kernel = await engine.prepare({ parts: 3, parameter: 'eta', outputs: ['mean'] });
    const during = await wrongOutputs(engine, largeBatch(parameterRows), afterChunks([1, 4], lose));
    lose();
    const between = await wrongOutputs(engine, batchOf(5));
    const oldKernel = await failureOf(() => submit(engine.device, (encoder) => kernel.encode(encoder, {})));
    return { during, between, lost: devices.size, oldKernel };
  });
}

/** Every new device is lost at its first submit, or none is to be had. */
export function loseEveryDevice(noAdapter) {
  return onEnginesDevice(async (engine) => {
    const [gpu, queue] = [Object.getPrototypeOf(navigator.gpu), Object.getPrototypeOf(engine.device.queue)];
    const [{ requestAdapter }, { submit }] = [gpu, queue];
    if (noAdapter) gpu.requestAdapter = async () => null;
    queue.submit = () => engine.device.destroy();
    const failure = await failureOf(() => engine.evaluate(batchOf(5), OUTPUTS));
    Object.assign(gpu, { requestAdapter });
    Object.assign(queue, { submit });
    return { failure, afterwards: await wrongOutputs(engine, batchOf(5)) };
  });
}

export async function loseCallersDevice() {
  const device = await plainDevice();
  const engine = await createEngine({ device });
  return [
    await failureOf(() =>
      engine.evaluate(
        largeBatch(),
        OUTPUTS,
        afterChunks([1], () => device.destroy()),
      ),
    ),
    await failureOf(() => engine.evaluate(batchOf(1), OUTPUTS)),
    await failureOf(() => engine.prepare({ parts: 3, parameter: 'eta', outputs: OUTPUTS })),
  ];
}

/** Makes each buffer of a call fail in turn, as one that the device cannot give does, after a call that left results behind. */
export function failEachAllocation() {
  return onOwnDevice(async ({ device, engine: first }) => {
    const [batch, outputs] = [batchOf(5000, 3, 1), [...OUTPUTS, 'totalLogLikelihood']];
    // While this engine holds its pipelines, the browser need not compile them again for the others.
    await Promise.all([first.evaluate(batch, outputs), wrongOutputs(first, batch)]);
    const { createBuffer } = device;
    const outcomes = [];
    for (let failing = 0; outcomes.at(-1)?.failure !== 'no error'; failing++) {
      const engine = await createEngine({ device, backend: 'webgpu' });
      let made = 0;
      device.createBuffer = (descriptor) =>
        createBuffer(made++ === failing ? { ...descriptor, size: 2 * device.limits.maxBufferSize } : descriptor);
      const failure = await failureOf(() => engine.evaluate(batch, outputs));
      const retry = await failureOf(() => engine.evaluate(batch, outputs));
      Object.assign(device, { createBuffer });
      outcomes.push({ failure, retry, afterwards: await wrongOutputs(engine, batch) });
      engine.destroy();
    }
    return outcomes;
  });
}

export function failOneMapping() {
  return onOwnDevice(async ({ device, engine }) => {
    const buffer = Object.getPrototypeOf(storageBuffer(device, 1));
    const { mapAsync } = buffer;
    buffer.mapAsync = () => Promise.reject(new DOMException('no memory to map', 'OperationError'));
    const failure = await failureOf(() => engine.evaluate(batchOf(5), OUTPUTS));
    Object.assign(buffer, { mapAsync });
    return { failure, afterwards: await wrongOutputs(engine, batchOf(5)) };
  });
}

export function destroyMidCall() {
  return onOwnDevice(async ({ device, engine, ledger }) => {
    const own = storageBuffer(device, Float32Array.of(1, 2, 3));
    const kernel = await engine.prepare({ parts: 3, parameter: 'eta', outputs: ['totalLogLikelihood'] });
    const total = storageBuffer(device, 1);
    const encode = () =>
      submit(device, (encoder) =>
        kernel.encode(encoder, {
          rows: 99,
          eta: { buffer: own, stride: 0 },
          x: { buffer: own, stride: 0 },
          totalLogLikelihood: total,
        }),
      );
    encode();
    const inFlight = await Promise.all([
      failureOf(() =>
        engine.evaluate(
          largeBatch(),
          OUTPUTS,
          afterChunks([1], () => engine.destroy()),
        ),
      ),
      failureOf(() => engine.evaluate(largeBatch(), OUTPUTS)),
    ]);
    const failures = [
      ...inFlight,
      await failureOf(() => engine.evaluate(batchOf(1), OUTPUTS)),
      await failureOf(encode),
    ];
    return { failures, liveBuffers: ledger.liveBuffers, own: await readFloats(device, own) };
  });
}

export async function destroyOwnDevice() {
  const engine = await createEngine({ backend: 'webgpu' });
  const call = failureOf(() => engine.evaluate(batchOf(5), OUTPUTS));
  engine.destroy();
  engine.destroy();
  return { call: await call, reason: (await engine.device.lost).reason };
}

export function abortMidCall() {
  return onOwnDevice(async ({ engine }) => {
    const controller = new AbortController();
    const batch = largeBatch();
    const into = { mean: new Float32Array(batch.eta.length) };
    const options = { into, signal: controller.signal, ...afterChunks([1], () => controller.abort()) };
    const failure = await failureOf(() => engine.evaluate(batch, OUTPUTS, options));
    const lastWritten = into.mean.at(-1) !== 0;
    into.mean.fill(0);
    const afterwards = await wrongOutputs(engine, batchOf(5));
    return { failure, lastWritten, writtenLater: into.mean.some(Boolean), afterwards };
  });
}

export function overlappingCalls(count) {
  return onOwnDevice(async ({ engine }) => {
    const random = new Random(9);
    const calls = Array.from({ length: count }, (_, i) => {
      const parts = [2, 3, 10, 33, 200][i % 5];
      const rows = Math.ceil((i % 41 === 0 ? 1_500_000 : 30_000 ** random.uniform()) / parts);
      const batch = batchOf(rows, parts, i % 3 === 0 ? 1 : rows);
      return wrongOutputs(engine, i % 7 === 0 ? { ...batch, eta: Array.from(batch.eta) } : batch);
    });
    return Promise.all(calls);
  });
}

/** The live buffers and bytes after every thousand calls, of sizes that keep changing. */
export function manyCalls(count) {
  return onOwnDevice(async ({ engine, ledger }) => {
    const batch = batchOf(1000);
    const history = [];
    for (let call = 1; call <= count; call++) {
      const length = 3 * (1 + ((37 * call) % 1000));
      const x = batch.x.subarray(0, length);
      const eta = call % 10 === 0 ? [0, NaN, 0] : batch.eta.subarray(0, call % 2 === 0 ? 3 : length);
      const failure = await failureOf(() => engine.evaluate({ parts: 3, eta, x }, OUTPUTS));
      if (failure.startsWith('InvalidRowError') !== (call % 10 === 0)) throw new Error(failure);
      if (call % 1000 === 0) history.push([ledger.liveBuffers, ledger.liveBytes]);
    }
    return history;
  });
}

/** The buffers created by so many encodes of a total, over a number of rows that never repeats. */
export function manyEncodes(count) {
  return onOwnDevice(async ({ device, engine, ledger }) => {
    const kernel = await engine.prepare({ parts: 3, parameter: 'eta', outputs: ['totalLogLikelihood'] });
    const [eta, totalLogLikelihood] = [storageBuffer(device, 3 * count), storageBuffer(device, 1)];
    const [encoder, before] = [device.createCommandEncoder(), ledger.created];
    for (let rows = 0; rows < count; rows++) kernel.encode(encoder, { rows, eta, x: eta, totalLogLikelihood });
    return ledger.created - before;
  });
}

/** The peak bytes of so many overlapping calls of all pairs. */
export function manyPairedCalls(count) {
  return onOwnDevice(async ({ engine, ledger }) => {
    const batch = batchOf(4, 2, 2 ** 18);
    await Promise.all(
      Array.from({ length: count }, () => engine.evaluate(batch, ['logLikelihood'], { allPairs: true })),
    );
    return ledger.peakBytes;
  });
}

export function unusualMemory() {
  return onOwnDevice(async ({ engine }) => {
    const { eta, x } = batchOf(5);
    // A page that is not isolated has shared memory only this way.
    const shared = new Float32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer, 0, 15);
    const resizable = new Float32Array(new ArrayBuffer(60, { maxByteLength: 99 }));
    shared.set(eta);
    resizable.set(x);
    return wrongOutputs(engine, { parts: 3, eta: shared, x: resizable });
  });
}

export function peakBytes(rows, parts) {
  return onOwnDevice(async ({ engine, ledger }) => {
    const outputs = [
      ...OUTPUTS,
      'logNormalizer',
      'logNormalizerGradient',
      'logLikelihoodGradient',
      'entropy',
      'mode',
      'variance',
      'covarianceProduct',
      'totalLogLikelihoodGradient',
    ];
    const batch = batchOf(rows, parts);
    batch.vector = batch.x;
    await Promise.all([engine.evaluate(batch, outputs), engine.evaluate(batch, outputs)]);
    return ledger.peakBytes;
  });
}

export async function automaticChoice() {
  const [automatic, forced] = [await createEngine(), await createEngine({ backend: 'webgpu' })];
  const { mean } = await automatic.evaluate({ parts: 2, eta: [0, 0] }, ['mean']);
  return { backend: automatic.backend, software: forced.adapter.software, mean };
}
