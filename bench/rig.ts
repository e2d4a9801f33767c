import { type Errors, pastBounds, type RowResults, sampledErrors } from '../harness/errors.js';
import { readFloats, storageBuffer, submit, TIMING_FEATURES, timingDevice } from '../harness/gpu.js';
import { throttleDawnPolling } from '../src/gpu/workarounds/dawn-polling.js';
import { type AdapterSummary, type Batch, createEngine, type Engine, type ParameterName } from '../src/index.js';
import type { DeviceSummary, Settings } from './findings.js';
import { dispatchTimer } from './timing.js';

export const VALUE_AND_GRADIENT = ['logNormalizer', 'logNormalizerGradient'] as const;

/** The CPU takes a large batch in pieces, so one of this size has its rate. */
export const CPU_VALUES = 2 ** 18;

const CHECKED_VALUES = 2 ** 15;

/** What a section measures on. */
export interface Rig extends Settings {
  device: GPUDevice;
  engine: Engine;
  /** With these contents or so many zeros, until the section ends. */
  buffer(contents: Float32Array<ArrayBuffer> | number): GPUBuffer;
  passTimer(record: (pass: GPUComputePassEncoder) => void): () => Promise<number>;
}

/** All sections share one engine, so that each kernel is compiled once. */
let shared: Promise<Engine> | undefined;

export function sharedEngine(): Promise<Engine> {
  shared ??= timingDevice().then((device) => createEngine({ device }));
  return shared;
}

export async function describeDevice(): Promise<DeviceSummary> {
  const { adapter, device } = await sharedEngine();
  return { ...(adapter as AdapterSummary), features: TIMING_FEATURES.filter((name) => device?.features.has(name)) };
}

/** Fails if the device reports an error, as work that did not run would seem fast. */
export async function withRig<Result>(settings: Settings, measure: (rig: Rig) => Promise<Result>): Promise<Result> {
  const engine = await sharedEngine();
  const device = engine.device as GPUDevice;
  const buffers: GPUBuffer[] = [];
  device.pushErrorScope('validation');
  const outcome = measure({
    ...settings,
    device,
    engine,
    buffer: (contents) => buffers[buffers.push(storageBuffer(device, contents)) - 1],
    passTimer: (record) => dispatchTimer(device, record, settings.sampleMs, throttleDawnPolling),
  });
  await Promise.allSettled([outcome]);
  for (const buffer of buffers) buffer.destroy();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return outcome;
}

/** About so many values, in a whole number of 16-byte words for every array. */
export function rowsFor(values: number, parts: number): number {
  return 4 * Math.max(1, Math.floor(values / parts / 4));
}

/** The values that any of the numbers of parts needs. */
export function mostValues(values: number, parts: number[]): number {
  return Math.max(...parts.map((count) => count * rowsFor(values, count)));
}

/** Against the CPU reference, on some of the rows. */
export function errorsOf(batch: Batch, results: RowResults, rows: number): Errors {
  return sampledErrors(batch, results, rows, Math.ceil(CHECKED_VALUES / batch.parts) + 1);
}

export function checkedErrors(batch: Batch, results: RowResults, rows: number): Errors {
  const errors = errorsOf(batch, results, rows);
  const wrong = pastBounds(errors, batch.parts, 'float32');
  if (Object.keys(wrong).length === 0) return errors;
  throw new Error(`Errors past their bounds at K = ${batch.parts}: ${Object.entries(wrong).join('; ')}`);
}

/** The parameters, and room for one value a part and one a row. Kernels of different K may share them. */
export type RowBuffers = [source: GPUBuffer, perPart: GPUBuffer, perRow: GPUBuffer];

export function rowBuffers(rig: Rig, source: Float32Array<ArrayBuffer>, fewestParts: number): RowBuffers {
  return [rig.buffer(source), rig.buffer(source.length), rig.buffer(Math.ceil(source.length / fewestParts))];
}

export interface TimedKernel {
  time(): Promise<number>;
  results(): Promise<RowResults>;
}

export async function valueAndGradientKernel(
  { engine, device, passTimer }: Rig,
  parts: number,
  parameter: ParameterName,
  rows: number,
  [source, logNormalizerGradient, logNormalizer]: RowBuffers,
): Promise<TimedKernel> {
  const kernel = await engine.prepare({ parts, parameter: parameter as 'eta', outputs: VALUE_AND_GRADIENT });
  const buffers = { rows, [parameter as 'eta']: source, logNormalizer, logNormalizerGradient };
  return {
    time: passTimer((pass) => kernel.encode(pass, buffers)),
    async results() {
      submit(device, (encoder) => {
        encoder.clearBuffer(logNormalizer);
        encoder.clearBuffer(logNormalizerGradient);
        kernel.encode(encoder, buffers);
      });
      return {
        logNormalizer: (await readFloats(device, logNormalizer)).subarray(0, rows),
        logNormalizerGradient: (await readFloats(device, logNormalizerGradient)).subarray(0, rows * parts),
      };
    },
  };
}
