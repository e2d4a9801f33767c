import type { Backend } from '../batch/backend.js';
import { divergenceJob, evaluateJob, inverseJob, mgfJob, sampleJob } from '../batch/calls.js';
import type { FloatArrayType } from '../batch/run.js';
import type { Batch, EvaluateOptions, FloatArray, OutputName } from '../batch/types.js';
import { cpuBackend } from '../cpu/backend.js';
import { requestAdapter, summariseAdapter } from '../gpu/adapter.js';
import { GpuBackend } from '../gpu/backend.js';
import { DeviceKeeper, requestDevice } from '../gpu/device-keeper.js';
import { type KernelPlan, type PreparedKernel, prepareKernel } from '../gpu/kernel.js';
import type { KernelOptions } from '../gpu/types.js';
import { checkChoice, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { DIVERGENCE, EVALUATE, INVERSE, MGF, type Operation, SAMPLE } from './operations.js';
import { planKernel } from './plans.js';
import { schedulerFor } from './scheduler.js';
import { streamBatches } from './stream.js';
import type { Engine, EngineOptions } from './types.js';
import { WORKINGS } from './workings.js';

export function engineOn(backend: Backend<Operation>, ArrayType: FloatArrayType): Engine<FloatArray> {
  const scheduler = schedulerFor(backend, ArrayType);
  const keeper = backend instanceof GpuBackend ? backend.keeper : undefined;
  const prepare = (plan: KernelPlan): Promise<PreparedKernel> => {
    scheduler.fuse.check();
    if (!keeper) throw new Error('prepare needs a GPU, and this engine is on the CPU. Use createEngine({ device }).');
    return keeper.withContext((context) => prepareKernel(context, plan));
  };
  const engine = {
    backend: keeper ? 'webgpu' : 'cpu',
    get device() {
      return keeper?.context.device;
    },
    get adapter() {
      return keeper && summariseAdapter(keeper.context.device.adapterInfo);
    },
    evaluate: async (batch: Batch, outputs: readonly OutputName[], options: EvaluateOptions = {}) =>
      scheduler.run(evaluateJob(batch, outputs, options), EVALUATE, options),
    stream: (batches: Iterable<Batch>, outputs: readonly OutputName[], options: EvaluateOptions = {}) =>
      streamBatches(scheduler, batches, outputs, options),
    klDivergence: async (p, q, options = {}) => scheduler.runOne(divergenceJob(p, q, options), DIVERGENCE, options),
    logMgf: async (batch, t, options = {}) => scheduler.runOne(mgfJob(batch, t, options), MGF, options),
    sample: async (batch, options = {}) => scheduler.runOne(sampleJob(batch, options), SAMPLE, options),
    etaFromMean: async (batch, options = {}) => scheduler.runOne(inverseJob(batch, options), INVERSE, options),
    prepare: async (options: object) => prepare(planKernel(options as KernelOptions)),
    destroy() {
      scheduler.fuse.blow(new Error('The engine was destroyed. Call createEngine for a new one.'));
      keeper?.destroy(scheduler.fuse.failure as Error);
    },
  } as Engine<FloatArray>;
  WORKINGS.set(engine, { scheduler, prepare });
  return engine;
}

async function chooseBackend({ backend = 'auto', device }: EngineOptions): Promise<Backend<Operation>> {
  checkChoice('backend', backend, ['auto', 'webgpu', 'cpu']);
  if (device !== undefined) {
    if (backend === 'cpu') throw new TypeError("backend: 'cpu' cannot use a device; pass one or the other.");
    if (typeof device?.createBuffer !== 'function') {
      throw new TypeError(`device must be a GPUDevice; got ${show(device)}.`);
    }
    return new GpuBackend(new DeviceKeeper(device, false));
  }
  if (backend === 'cpu') return cpuBackend;
  try {
    const adapter = await requestAdapter();
    if (backend === 'auto' && summariseAdapter(adapter.info).software) return cpuBackend;
    return new GpuBackend(new DeviceKeeper(await requestDevice(adapter), true));
  } catch (error) {
    if (backend === 'webgpu') throw error;
    return cpuBackend;
  }
}

/** An engine whose results are Float64Arrays if `backend` is `'cpu'`, and Float32Arrays otherwise, on any machine. */
export function createEngine(options: EngineOptions & { backend: 'cpu' }): Promise<Engine<Float64Array>>;
export function createEngine(
  options?: EngineOptions & { backend?: 'auto' | 'webgpu' | undefined },
): Promise<Engine<Float32Array>>;
export function createEngine(options?: EngineOptions): Promise<Engine<FloatArray>>;
export async function createEngine(options: EngineOptions = {}): Promise<Engine<FloatArray>> {
  checkKeys('the options of createEngine', options, ['backend', 'device']);
  return engineOn(await chooseBackend(options), options.backend === 'cpu' ? Float64Array : Float32Array);
}
