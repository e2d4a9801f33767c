// Kernels for code that cannot wait for them, such as a framework's operations.
import type { ParameterName } from '../batch/types.js';
import { GpuContext } from '../gpu/context.js';
import { policyFor } from '../gpu/device-keeper.js';
import { withErrorScopes } from '../gpu/errors.js';
import { kernelOf } from '../gpu/kernel.js';
import { kernelTrial } from '../gpu/kernel-trial.js';
import { planOf, variantsOf } from '../gpu/plan.js';
import { compileSync, type Programs } from '../gpu/programs.js';
import { driverError, keyOf, type PlanRequest, plainer, trustedPlan } from '../gpu/trusted-plan.js';
import type { KernelCheck, KernelOf } from '../gpu/types.js';
import type { BatchOutput, EncodeArguments, KernelOptions } from '../operations/batch.js';
import { FailureLatch } from '../util/failure-latch.js';
import { stageOfPrepare } from './engine.js';
import type { PrepareOptions } from './internals.js';
import type { MethodArguments } from './types.js';

export interface UncheckedKernel<Arguments> extends KernelOf<Arguments> {
  /** Rejects with a `DriverError` if the kernel turns out not to compile or to be wrong. `encode` then throws that. */
  readonly checked: Promise<void>;
}

type Method = 'klDivergence' | 'logMgf' | 'sample';

interface MethodOptions<Name extends Method, Parameter extends ParameterName> {
  parts: number;
  parameter: Parameter;
  outputs: readonly [Name];
}

/** What is kept on a device, for as long as the application keeps that. */
const contexts = new WeakMap<GPUDevice, GpuContext>();

function open(device: GPUDevice, options: PrepareOptions & { parts: number }) {
  const stage = stageOfPrepare(options);
  const context = contexts.get(device) ?? new GpuContext(device, policyFor(device));
  contexts.set(device, context);
  // A broadcast row is solved for each row, which spares two pipelines.
  const request: PlanRequest = { ...stage, sharing: stage.signature.allPairs ? 'shared' : 'own' };
  return { stage, context, request, check: () => trustedPlan(context, request, kernelTrial(stage)) };
}

/**
 * Checks the kernel for these options against the CPU. If only its plainer variant is right, `prepareSync` takes that
 * from then on. Rejects with a `DriverError` if neither is.
 */
export async function checkKernel(
  device: GPUDevice,
  options: KernelOptions<BatchOutput> | MethodOptions<Method, ParameterName>,
): Promise<void> {
  await open(device, options).check();
}

/** `engine.prepare` without the wait. Results come before the check has ended, unless `checkKernel` has run. */
export function prepareSync<const Name extends BatchOutput, const Parameter extends ParameterName>(
  device: GPUDevice,
  options: KernelOptions<Name, Parameter>,
): UncheckedKernel<EncodeArguments<Name, Parameter>>;
export function prepareSync<const Name extends Method, const Parameter extends ParameterName>(
  device: GPUDevice,
  options: MethodOptions<Name, Parameter>,
): UncheckedKernel<MethodArguments<Parameter>[Name]>;
export function prepareSync(device: GPUDevice, options: PrepareOptions & { parts: number }): UncheckedKernel<object> {
  const { stage, context, request, check } = open(device, options);
  const verdict = (): KernelCheck | undefined => context.checks.get(keyOf(request));
  if (verdict()?.outcome === 'failed') throw driverError(context, verdict() as KernelCheck);
  const outcome = verdict()?.outcome ?? 'passed';
  const policy = outcome === 'plain' ? plainer(context.policy) : context.policy;
  const plan = planOf(request.operation, request.signature, policy, request.sharing);
  let programs: Programs = new Map();
  // The check reports any failure.
  withErrorScopes(device, () => {
    programs = compileSync(device, variantsOf(plan));
  }).catch(() => {});
  const kernel = kernelOf(context, stage, [{ plan, programs }]);
  const latch = new FailureLatch();
  const checked = check().then(() => {
    if (verdict()?.outcome !== outcome) throw driverError(context, verdict() as KernelCheck);
  });
  checked.catch((error) => latch.fail(error));
  return {
    checked,
    encode(target, buffers) {
      latch.throwIfFailed();
      kernel.encode(target, buffers);
    },
  };
}
