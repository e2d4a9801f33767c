import type { Backend, Runner } from '../batch/backend.js';
import type { Job } from '../batch/job.js';
import type { DeviceKeeper } from './device-keeper.js';
import type { GpuOperation } from './operation.js';
import { gpuRunner } from './runner.js';

export class GpuBackend implements Backend<GpuOperation> {
  /** One chunk uploads while another computes and a third is read back. */
  readonly concurrency = 3;
  readonly keeper: DeviceKeeper;

  constructor(keeper: DeviceKeeper) {
    this.keeper = keeper;
  }

  open(job: Job, operation: GpuOperation): Runner {
    return gpuRunner(this.keeper, job, operation);
  }
}
