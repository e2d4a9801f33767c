import type { Backend, Runner } from '../batch/backend.js';
import type { Job } from '../batch/job.js';
import type { DeviceKeeper } from './device-keeper.js';
import { compileKernel, type KernelRequest } from './kernel.js';
import type { GpuOperation } from './operation.js';
import { GpuRunner } from './runner.js';
import type { KernelOf } from './types.js';

export interface GpuBackend extends Backend<{ gpu: GpuOperation }> {
  /** The engine's own device is replaced when it is lost. */
  readonly device: GPUDevice;
  prepare(request: KernelRequest): Promise<KernelOf<object>>;
}

export function gpuBackend(keeper: DeviceKeeper): GpuBackend {
  return {
    precision: 'float32',
    // One chunk uploads while another computes and a third is read back.
    concurrency: 3,
    get device() {
      return keeper.context.device;
    },
    open: (job: Job, { gpu }): Runner => new GpuRunner(keeper, job, gpu),
    prepare: (request) => keeper.withContext((context) => compileKernel(context, request)),
    destroy: (reason) => keeper.destroy(reason),
  };
}
