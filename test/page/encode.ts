import { continuousBernoulli, prepareMaximumLikelihood } from '../../dist/index.js';
import { pastBounds, sampledErrors } from '../../harness/errors.js';
import { readFloats, storageBuffer, submit } from '../../harness/gpu.js';
import { Random } from '../../harness/random.js';
import { COPY_DST } from '../../src/gpu/flags.js';
import { totalErrors } from '../support/totals.js';
import { failureOf, onOwnDevice, onSharedDevice } from './support.js';

/** Options without parts are the continuous Bernoulli's, and the output eta stands for maximum likelihood. */
function prepareOn(engine, { outputs, ...options }) {
  if (outputs.includes('eta')) return prepareMaximumLikelihood(engine, options);
  return (options.parts ? engine : continuousBernoulli(engine)).prepare({ outputs, ...options });
}

/**
 * Makes the named buffers, records each call before one submit, and returns the buffers' contents.
 * In a call, a string stands for the buffer of that name.
 */
export function encodeCalls(options, contents, calls, { inPass, asHardware } = {}) {
  return onSharedDevice(async ({ device, engine }) => {
    const kernel = await prepareOn(engine, options);
    const buffers = Object.fromEntries(
      Object.entries(contents).map(([name, values]) => [name, storageBuffer(device, values)]),
    );
    buffers.notStorage = device.createBuffer({ size: 256, usage: COPY_DST });
    const resolve = (value) => {
      if (typeof value === 'string') return buffers[value];
      return value?.buffer ? { ...value, buffer: buffers[value.buffer] } : value;
    };
    submit(device, (encoder) => {
      const pass = inPass ? encoder.beginComputePass() : undefined;
      for (const call of calls) {
        kernel.encode(
          pass ?? encoder,
          Object.fromEntries(Object.entries(call).map(([name, value]) => [name, resolve(value)])),
        );
      }
      pass?.end();
    });
    const read = {};
    for (const name of Object.keys(contents)) {
      const floats = await readFloats(device, buffers[name]);
      read[name] = name === 'status' ? new Uint32Array(floats.buffer) : floats;
    }
    return read;
  }, asHardware);
}

/** Rows 64 KiB apart, in buffers of 160 MiB, past the 128 MiB of a binding. */
export function beyondOneBinding() {
  return onOwnDevice(async ({ device, engine }) => {
    const [rows, stride, offset] = [2560, 65_536, 20];
    const kernel = await engine.prepare({ parts: 3, parameter: 'eta', outputs: ['mean'] });
    const eta = new Random(1).floats(3 * rows, -5, 5);
    const [input, output] = [0, 1].map(() => storageBuffer(device, (rows * stride) / 4));
    const packed = storageBuffer(device, 3 * rows);
    for (let row = 0; row < rows; row++) device.queue.writeBuffer(input, offset + row * stride, eta, 3 * row, 3);
    submit(device, (encoder) => {
      kernel.encode(encoder, {
        rows,
        eta: { buffer: input, offset, stride },
        mean: { buffer: output, offset, stride },
      });
      for (let row = 0; row < rows; row++)
        encoder.copyBufferToBuffer(output, offset + row * stride, packed, 12 * row, 12);
    });
    const errors = sampledErrors({ parts: 3, eta }, { mean: await readFloats(device, packed) }, rows, rows);
    return {
      pastBinding: input.size > device.limits.maxStorageBufferBindingSize,
      pastBounds: pastBounds(errors, 3, 'float32'),
    };
  });
}

/** Encodes the totals twice, and their terms once. `groups` rows of parameters are paired with every x. */
export function largeTotals({ rows, parts, groups, sameRows }) {
  return onOwnDevice(async ({ device, engine }) => {
    const random = new Random(5);
    const shape = { parts, parameter: 'eta', allPairs: groups !== undefined };
    const [totalsKernel, termsKernel] = await Promise.all([
      engine.prepare({ ...shape, outputs: ['totalLogLikelihood', 'totalLogLikelihoodGradient'] }),
      engine.prepare({ ...shape, outputs: ['logLikelihood', 'logLikelihoodGradient'] }),
    ]);
    const entries = groups ?? 1;
    const eta = random.floats(entries * parts, -3, 3);
    const x = random.compositions(sameRows ? 1 : rows, parts);
    const weights = sameRows ? Float32Array.of(0.1) : random.floats(rows * entries, 0, 2);
    const stride = sameRows ? 0 : undefined;
    const inputs = {
      rows,
      parameterRows: groups,
      eta: { buffer: storageBuffer(device, eta), stride: groups ? undefined : 0 },
      x: { buffer: storageBuffer(device, x), stride },
    };
    const run = async (kernel, lengths, more) => {
      const outputs = Object.entries(lengths).map(([name, length]) => [name, storageBuffer(device, length)]);
      submit(device, (encoder) => kernel.encode(encoder, { ...inputs, ...more, ...Object.fromEntries(outputs) }));
      const read = {};
      for (const [name, buffer] of outputs) read[name] = await readFloats(device, buffer);
      return read;
    };
    const weighted = { weights: { buffer: storageBuffer(device, weights), stride } };
    const lengths = { totalLogLikelihood: entries, totalLogLikelihoodGradient: entries * parts };
    const [first, second] = [await run(totalsKernel, lengths, weighted), await run(totalsKernel, lengths, weighted)];
    const terms = await run(termsKernel, {
      logLikelihood: rows * entries,
      logLikelihoodGradient: rows * entries * parts,
    });
    const sample = { parts, eta: eta.subarray(-parts), x: x.subarray(-parts) };
    const lastTerms = {
      logLikelihood: terms.logLikelihood.subarray(-1),
      logLikelihoodGradient: terms.logLikelihoodGradient.subarray(-parts),
    };
    return {
      worstError: totalErrors(first, terms, weights).reduce((a, b) => Math.max(a, b)),
      repeatable: Object.keys(first).every((name) => first[name].every((value, i) => value === second[name][i])),
      lastRowPastBounds: pastBounds(sampledErrors(sample, lastTerms, 1, 1), parts, 'float32'),
    };
  });
}

/** More distinct layouts before one submit than the cache of parameter blocks holds. */
export function manyLayouts(count) {
  return onOwnDevice(async ({ device, engine, ledger }) => {
    const kernel = await engine.prepare({ parts: 2, parameter: 'eta', outputs: ['logNormalizer'] });
    const eta = new Random(2).floats(count + 4, -5, 5);
    const [input, output] = [storageBuffer(device, eta), storageBuffer(device, 2 * count)];
    const encode = (encoder, i) =>
      kernel.encode(encoder, {
        rows: 2,
        eta: { buffer: input, stride: 8 + 4 * i },
        logNormalizer: { buffer: output, offset: 8 * i },
      });
    submit(device, (encoder) => {
      for (let i = 0; i < count; i++) encode(encoder, i);
    });
    const before = ledger.created;
    submit(device, (encoder) => encode(encoder, count - 1));
    const madeByRepeat = ledger.created - before;
    submit(device, (encoder) => encode(encoder, 0));
    const madeByOldest = ledger.created - before;
    return { eta, logNormalizer: await readFloats(device, output), madeByRepeat, madeByOldest };
  });
}

/** Whether so many draws for each of two rows are the same through `encode` as through `sample`. */
export function manyDraws(count) {
  return onOwnDevice(async ({ device, engine }) => {
    const [bernoulli, logits] = [continuousBernoulli(engine), Float32Array.of(-3, 2)];
    const kernel = await bernoulli.prepare({ parameter: 'logits', outputs: ['sample'] });
    const buffers = { logits: storageBuffer(device, logits), sample: storageBuffer(device, 2 * count) };
    submit(device, (encoder) => kernel.encode(encoder, { rows: 2, count, seed: 1, ...buffers }));
    const expected = await bernoulli.sample({ logits }, { count, seed: 1 });
    return (await readFloats(device, buffers.sample)).every((draw, i) => draw === expected[i]);
  });
}

export function encodeIntoNothing() {
  return onOwnDevice(async ({ engine }) => {
    const kernel = await engine.prepare({ parts: 2, parameter: 'eta', outputs: ['mean'] });
    return failureOf(() => kernel.encode({}, {}));
  });
}
