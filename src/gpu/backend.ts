import type { Backend } from '../batch/backend.js';
import type { GpuContext } from './context.js';
import type { DeviceKeeper } from './device-keeper.js';
import { jobTrial } from './job-trial.js';
import { type KernelRequest, kernelOf } from './kernel.js';
import { kernelTrial } from './kernel-trial.js';
import type { GpuOperation } from './operation.js';
import { GpuRunner } from './runner.js';
import { stagingOf } from './staging.js';
import { type Reference, trustedPlan } from './trusted-plan.js';
import type { KernelCheck, KernelOf } from './types.js';

export interface GpuBackend<Operation> extends Backend<Operation> {
  /** The engine's own device is replaced when it is lost. */
  readonly device: GPUDevice;
  readonly checks: KernelCheck[];
  prepare(request: KernelRequest): Promise<KernelOf<object>>;
}

/** `encode` cannot wait, so a kernel is compiled, and tried, for every way that it may be called. */
async function prepareKernel(context: GpuContext, request: KernelRequest): Promise<KernelOf<object>> {
  const { finish, ...first } = request;
  const stages = [first, ...(finish ? [finish] : [])].map((stage) => {
    const sharing = stage.signature.allPairs ? 'shared' : 'either';
    return trustedPlan(context, { ...stage, sharing }, kernelTrial(stage));
  });
  return kernelOf(context, request, await Promise.all(stages));
}

export function gpuBackend<Operation extends { gpu: GpuOperation }>(
  keeper: DeviceKeeper,
  referenceFor: (operation: Operation) => Reference,
): GpuBackend<Operation> {
  return {
    precision: 'float32',
    // One chunk uploads while another computes and a third is read back.
    concurrency: 3,
    get device() {
      return keeper.context.device;
    },
    get checks() {
      return [...keeper.context.checks.values()];
    },
    open(job, operation) {
      const { gpu } = operation;
      const staging = stagingOf(job, gpu);
      const request = {
        operation: gpu,
        signature: staging.signature,
        sharing: job.sharesParameters ? 'shared' : 'own',
      } as const;
      const trial = jobTrial(job, gpu, referenceFor(operation));
      return new GpuRunner(job, staging, (work) =>
        keeper.withContext(async (context) => work(context, await trustedPlan(context, request, trial))),
      );
    },
    prepare: (request) => keeper.withContext((context) => prepareKernel(context, request)),
    destroy: (reason) => keeper.destroy(reason),
  };
}
