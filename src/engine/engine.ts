import type { Backend } from '../batch/backend.js';
import { checkParts } from '../batch/checks.js';
import type { Job } from '../batch/job.js';
import { valuesPerRow } from '../batch/run.js';
import { costOf } from '../batch/signature.js';
import type { FloatArray } from '../batch/types.js';
import { cpuBackend } from '../cpu/backend.js';
import { requestAdapter, summariseAdapter } from '../gpu/adapter.js';
import { type GpuBackend, gpuBackend } from '../gpu/backend.js';
import { DeviceKeeper, requestDevice } from '../gpu/device-keeper.js';
import { DriverError } from '../gpu/errors.js';
import type { KernelStage } from '../gpu/kernel.js';
import { type Batch, batchJob, type EvaluateOptions } from '../operations/batch.js';
import { DIVERGENCE, divergenceJob } from '../operations/divergence.js';
import { EVALUATE } from '../operations/evaluate.js';
import { INVERSE, inverseJob } from '../operations/inverse.js';
import { MGF, mgfJob } from '../operations/mgf.js';
import { MIX } from '../operations/mixture.js';
import type { Operation } from '../operations/operation.js';
import { SAMPLE, sampleJob } from '../operations/sample.js';
import { checkChoice, checkInteger, checkKeys } from '../util/checks.js';
import { FailureLatch } from '../util/failure-latch.js';
import { show } from '../util/show.js';
import { referenceFor } from './evaluate-sync.js';
import { type EngineInternals, type PrepareOptions, runOne, stageFor } from './internals.js';
import { ARRAY_TYPES, checkPrecision } from './precision.js';
import { Scheduler } from './scheduler.js';
import { streamBatches } from './stream.js';
import type { Engine, EngineOptions } from './types.js';

const BATCH_OPERATIONS = [EVALUATE, MIX];
const OPERATIONS = [EVALUATE, MIX, DIVERGENCE, MGF, SAMPLE, INVERSE];

export function stageOfPrepare(options: PrepareOptions & { parts: unknown }): KernelStage {
  return stageFor(OPERATIONS, options, ['parts'], () => ({ parts: checkParts(options.parts) }));
}

/** A call with no more values than this takes the CPU about as long as a GPU's round trip does. */
const MAX_SMALL_VALUES = 2 ** 18;

/** Draws differ between the back ends, so they never change sides. */
function isSmall(job: Job): boolean {
  return !job.draws && (job.rows * valuesPerRow(job) + job.parameterRows * job.parts) * costOf(job) <= MAX_SMALL_VALUES;
}

/** With both back ends, the CPU takes the calls whose kernels the driver gets wrong, and the small ones if `splits`. */
export function engineOn(
  gpu: GpuBackend<Operation> | undefined,
  cpu?: Backend<Operation>,
  splits = false,
): Engine<FloatArray> {
  const backend = (gpu ?? cpu) as Backend<Operation>;
  const latch = new FailureLatch();
  const scheduler = new Scheduler(backend, latch);
  const cpuScheduler = gpu && cpu ? new Scheduler(cpu, latch) : scheduler;
  const internals: EngineInternals = {
    async run(job, operation, options, ArrayType = ARRAY_TYPES[backend.precision]) {
      try {
        return await (splits && isSmall(job) ? cpuScheduler : scheduler).run(job, operation, options, ArrayType);
      } catch (error) {
        if (!(error instanceof DriverError && cpu)) throw error;
        return cpuScheduler.run(job, operation, options, ArrayType);
      }
    },
    async prepare(request) {
      latch.throwIfFailed();
      if (!gpu) throw new Error('prepare needs a GPU, and this engine is on the CPU. Use createEngine({ device }).');
      return gpu.prepare(request);
    },
  };
  const start = (batch: Batch, outputs: readonly string[], options: EvaluateOptions) =>
    batchJob(BATCH_OPERATIONS, batch, outputs, options);
  const engine = {
    backend: gpu ? 'webgpu' : 'cpu',
    precision: backend.precision,
    get device() {
      return gpu?.device;
    },
    get adapter() {
      return gpu && summariseAdapter(gpu.device.adapterInfo);
    },
    get checks() {
      return gpu?.checks ?? [];
    },
    evaluate: async (batch: Batch, outputs: readonly string[], options: EvaluateOptions = {}) =>
      internals.run(...start(batch, outputs, options), options),
    stream: (batches: Iterable<Batch>, outputs: readonly string[], options: EvaluateOptions = {}) =>
      streamBatches(internals, latch, batches, (batch) => start(batch, outputs, options), options),
    klDivergence: async (p, q, options = {}) => runOne(internals, divergenceJob(p, q, options), DIVERGENCE, options),
    logMgf: async (batch, t, options = {}) => runOne(internals, mgfJob(batch, t, options), MGF, options),
    sample: async (batch, options = {}) => runOne(internals, sampleJob(batch, options), SAMPLE, options),
    etaFromMean: async (batch, options = {}) => runOne(internals, inverseJob(batch, options), INVERSE, options),
    prepare: async (options: PrepareOptions & { parts: unknown }) => internals.prepare(stageOfPrepare(options)),
    destroy() {
      latch.fail(new Error('The engine was destroyed. Call createEngine for a new one.'));
      backend.destroy?.(latch.failure as Error);
    },
  } as Engine<FloatArray>;
  return Object.defineProperty(engine, 'internals', { value: internals });
}

async function chooseGpu({ backend = 'auto', device }: EngineOptions): Promise<GpuBackend<Operation> | undefined> {
  if (device !== undefined) {
    if (backend === 'cpu') throw new TypeError("backend: 'cpu' cannot use a device; pass one or the other.");
    if (typeof device?.createBuffer !== 'function') {
      throw new TypeError(`device must be a GPUDevice; got ${show(device)}.`);
    }
    return gpuBackend<Operation>(new DeviceKeeper(device, false), referenceFor);
  }
  if (backend === 'cpu') return undefined;
  try {
    const adapter = await requestAdapter();
    if (backend === 'auto' && summariseAdapter(adapter.info).software) return undefined;
    return gpuBackend<Operation>(new DeviceKeeper(await requestDevice(adapter), true), referenceFor);
  } catch (error) {
    if (backend === 'webgpu') throw error;
    return undefined;
  }
}

/** An engine whose results are Float32Arrays on any machine, or by default Float64Arrays if `backend` is `'cpu'`. */
export function createEngine(
  options: EngineOptions & { backend: 'cpu'; precision?: 'float64' | undefined },
): Promise<Engine<Float64Array>>;
export function createEngine(
  options?: EngineOptions & ({ backend?: 'auto' | 'webgpu' | undefined } | { precision: 'float32' }),
): Promise<Engine<Float32Array>>;
export function createEngine(options?: EngineOptions): Promise<Engine<FloatArray>>;
export async function createEngine(options: EngineOptions = {}): Promise<Engine<FloatArray>> {
  checkKeys('the options of createEngine', options, ['backend', 'device', 'precision', 'threads']);
  const backend = checkChoice('backend', options.backend ?? 'auto', ['auto', 'webgpu', 'cpu']);
  const precision = checkPrecision(options.precision ?? (backend === 'cpu' ? 'float64' : 'float32'));
  if (precision === 'float64' && backend !== 'cpu') {
    throw new TypeError("precision: 'float64' needs backend: 'cpu', as a GPU computes in float32.");
  }
  const threads = options.threads === undefined ? undefined : checkInteger('threads', options.threads, 1);
  const gpu = await chooseGpu(options);
  return engineOn(gpu, backend === 'webgpu' ? undefined : cpuBackend(precision, threads), !options.device);
}
