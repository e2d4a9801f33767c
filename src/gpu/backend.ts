import type { Backend, Runner } from '../batch/backend.js';
import type { Job } from '../batch/job.js';
import type { DeviceKeeper } from './device-keeper.js';
import { type KernelPlan, type PreparedKernel, prepareKernel } from './kernel.js';
import type { GpuOperation } from './operation.js';
import { gpuRunner } from './runner.js';

export class GpuBackend implements Backend<GpuOperation> {
  /** One chunk uploads while another computes and a third is read back. */
  readonly concurrency = 3;
  private readonly keeper: DeviceKeeper;

  constructor(keeper: DeviceKeeper) {
    this.keeper = keeper;
  }

  get device(): GPUDevice {
    return this.keeper.context.device;
  }

  open(job: Job, operation: GpuOperation): Runner {
    return gpuRunner(this.keeper, job, operation);
  }

  prepare(plan: KernelPlan): Promise<PreparedKernel> {
    return this.keeper.withContext((context) => prepareKernel(context, plan));
  }

  /** Frees what the back end holds, and rejects its pending work with `reason`. */
  destroy(reason: Error): void {
    this.keeper.destroy(reason);
  }
}
