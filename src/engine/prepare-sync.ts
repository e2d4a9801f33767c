import type { ParameterName } from '../batch/types.js';
import { GpuContext } from '../gpu/context.js';
import { policyFor } from '../gpu/device-keeper.js';
import { kernelOf } from '../gpu/kernel.js';
import { planOf, variantsOf } from '../gpu/plan.js';
import { compileSync } from '../gpu/programs.js';
import type { BatchOutput, Kernel, KernelOptions } from '../operations/batch.js';
import { stageOfPrepare } from './engine.js';

/** What is kept on a device, for as long as the application keeps that. */
const contexts = new WeakMap<GPUDevice, GpuContext>();

/** `engine.prepare` for code that cannot wait, such as a framework's operation. */
export function prepareSync<const Name extends BatchOutput, const Parameter extends ParameterName>(
  device: GPUDevice,
  options: KernelOptions<Name, Parameter>,
): Kernel<Name, Parameter> {
  const request = stageOfPrepare(options);
  const context = contexts.get(device) ?? new GpuContext(device, policyFor(device));
  contexts.set(device, context);
  const plan = planOf(
    request.operation,
    request.signature,
    context.policy,
    request.signature.allPairs ? 'shared' : 'own',
  );
  return kernelOf(context, request, [{ plan, programs: compileSync(device, variantsOf(plan)) }]);
}
