// Runs beside the GPU. The tests and the accuracy report reach it through hosts.ts.
import {
  type Batch,
  continuousBernoulli,
  createEngine,
  type DataSet,
  type Engine,
  type EvaluateOptions,
  type Fit,
  type FloatArray,
  type KernelCheck,
  maximumLikelihood,
  type OutputName,
} from 'continuous-categorical';
import { type DrawStatistics, drawStatistics } from './draws.js';
import {
  type Errors,
  type Moments,
  pastBounds,
  type RowOutputName,
  referenceTruth,
  sampledErrors,
  worstErrors,
} from './errors.js';
import { deviceTakenForHardware, disguised, plainDevice, rewritingShaders } from './gpu.js';
import { hardLogits } from './hard-rows.js';
import { asOnLawfulDriver } from './lawful-driver.js';
import { Random } from './random.js';

/**
 * The CPU, or the GPU with the tiling for that kind of adapter, whatever the adapter really is. The last two have the
 * hardware tiling on a driver that errs upwards, or downwards, as far as it may.
 */
export type EngineName = 'cpu' | 'float32 cpu' | 'hardware' | 'software' | 'high' | 'low';

const HARD_VALUES = 2 ** 15;

const engines = new Map<EngineName, Promise<Engine<FloatArray>>>();

async function open(name: EngineName): Promise<Engine<FloatArray>> {
  if (name === 'cpu') return createEngine({ backend: 'cpu', threads: 1 });
  if (name === 'float32 cpu') return createEngine({ backend: 'cpu', precision: 'float32', threads: 1 });
  // The software tiling covers the path without subgroups.
  const device = name === 'software' ? disguised(await plainDevice(), true) : await deviceTakenForHardware();
  if (name === 'high' || name === 'low')
    rewritingShaders(device, (code) => asOnLawfulDriver(code, name === 'high' ? 1 : -1));
  return createEngine({ device, backend: 'webgpu' });
}

export function engineNamed(name: EngineName): Promise<Engine<FloatArray>> {
  if (!engines.has(name)) engines.set(name, open(name));
  return engines.get(name) as Promise<Engine<FloatArray>>;
}

export async function evaluate(
  name: EngineName,
  batch: Batch,
  outputs: OutputName[],
  options?: EvaluateOptions,
): Promise<Partial<Record<OutputName, FloatArray>>> {
  return (await engineNamed(name)).evaluate(batch, outputs, options);
}

/** The kernels whose first variant was wrong. The plainer one stands in for those, and would hide the fault. */
export async function failedChecks(name: EngineName): Promise<KernelCheck[]> {
  return (await engineNamed(name)).checks.filter(({ outcome }) => outcome !== 'passed');
}

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;

export async function call(name: EngineName, method: string, ...args: unknown[]): Promise<unknown> {
  return ((await engineNamed(name)) as unknown as Methods)[method](...args);
}

export async function callFit(
  name: EngineName,
  data: DataSet,
  options?: { close?: boolean },
): Promise<Fit<FloatArray>> {
  return maximumLikelihood(await engineNamed(name), data, options);
}

export async function callBernoulli(name: EngineName, method: string, ...args: unknown[]): Promise<unknown> {
  return (continuousBernoulli(await engineNamed(name)) as unknown as Methods)[method](...args);
}

/** The worst error of one row's covariance matrix, which is too large to send, and whether it is symmetric. */
export async function checkCovariance(name: EngineName, batch: Batch, moments: Moments): Promise<object> {
  const { parts } = batch;
  const { covariance } = await (await engineNamed(name)).evaluate(batch, ['covariance']);
  const truth = { ...referenceTruth(batch, 1), moments: () => moments };
  return {
    error: worstErrors(batch, { covariance }, truth, name === 'cpu' ? 'float64' : 'float32').covariance,
    symmetric: covariance.every((value, at) => value === covariance[(at % parts) * parts + Math.floor(at / parts)]),
  };
}

/** How far so many draws of one row are from its exact distribution. */
export async function checkDraws(name: EngineName, eta: Float32Array, count: number): Promise<DrawStatistics> {
  return drawStatistics(eta, await (await engineNamed(name)).sample({ parts: eta.length, eta }, { count, seed: 2020 }));
}

/** The outputs that are past their bounds on many seeded hard rows, against the CPU reference. */
export async function checkHardRows(name: EngineName, parts: number, outputs: RowOutputName[]): Promise<Errors> {
  const [random, rows] = [new Random(parts), Math.ceil(HARD_VALUES / parts)];
  const other = outputs.includes('covarianceProduct')
    ? { vector: random.floats(rows * parts, -1, 1) }
    : { x: random.compositions(rows, parts) };
  const batch = { parts, eta: hardLogits(rows, parts, random), ...other };
  const results = await (await engineNamed(name)).evaluate(batch, outputs);
  return pastBounds(worstErrors(batch, results, referenceTruth(batch, rows), 'float32'), parts, 'float32');
}

/** Evaluates a batch too large to send, which repeats a prime number of rows, so that every row can be checked. */
export async function checkLargeBatch(name: EngineName, rows: number, parts: number): Promise<object> {
  const period = 1009;
  const pattern = new Random(rows).floats(period * parts, -6, 6);
  const eta = new Float32Array(rows * parts).map((_, i) => pattern[i % pattern.length]);
  const { logNormalizer, mean } = await (await engineNamed(name)).evaluate({ parts, eta }, ['logNormalizer', 'mean']);
  const first = { logNormalizer: logNormalizer.subarray(0, period), mean: mean.subarray(0, period * parts) };
  return {
    lengths: [logNormalizer.length, mean.length],
    pastBounds: pastBounds(sampledErrors({ parts, eta: pattern }, first, period, period), parts, 'float32'),
    repeats:
      logNormalizer.every((value, i) => value === logNormalizer[i % period]) &&
      mean.every((value, i) => value === mean[i % pattern.length]),
  };
}
