// Drivers miscompile, so no pipeline's results are used until it has computed a small batch correctly.
import type { ResultArrays } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { nameOf } from '../batch/signature.js';
import { summariseAdapter } from './adapter.js';
import type { GpuContext } from './context.js';
import { CompileError, DriverError } from './errors.js';
import type { GpuOperation, KernelSignature } from './operation.js';
import { type Plan, planOf, type Sharing, variantsOf } from './plan.js';
import type { Programs } from './programs.js';
import type { TilingPolicy } from './tiling.js';
import type { KernelCheck } from './types.js';

export interface CompiledPlan {
  plan: Plan;
  programs: Programs;
}

/** The right results for a job. */
export type Reference = (job: Job) => ResultArrays;

export interface PlanRequest {
  operation: GpuOperation;
  signature: KernelSignature;
  sharing: Sharing;
}

/** Tries a plan, while or after it compiles, and describes what is wrong with its results, if anything is. */
export type Trial = (context: GpuContext, plan: Plan, compiled: Promise<CompiledPlan>) => Promise<string | undefined>;

export function keyOf({ operation, signature, sharing }: PlanRequest): string {
  const { parts, parameter, roles, outputs, close, allPairs, narrowed, layouts } = signature;
  const choices = [operation.shader.name, parts, parameter, close, allPairs, narrowed, sharing];
  return JSON.stringify([choices, roles, outputs.map(nameOf), layouts, operation.constants?.(signature)]);
}

/** Without subgroups or the tile. */
export function plainer(policy: TilingPolicy): TilingPolicy {
  return { ...policy, shuffledLanes: 1, tileParts: 0 };
}

export function driverError({ device }: GpuContext, { kernel, problem }: KernelCheck): DriverError {
  return new DriverError(
    `The adapter ${summariseAdapter(device.adapterInfo).name} failed the check of the kernel for ${kernel}: ${problem}. Update the graphics driver, or use backend: 'cpu'.`,
  );
}

/** The compiled plan, or what is wrong with it. Other failures, such as a lost device, say nothing of the driver. */
async function attempt(context: GpuContext, plan: Plan, trial: Trial): Promise<CompiledPlan | string> {
  const compiled = context.latch
    .guard(context.programs.compile(variantsOf(plan)))
    .then((programs) => ({ plan, programs }));
  try {
    const [, problem] = await Promise.all([compiled, context.withOwnBuffers((own) => trial(own, plan, compiled))]);
    return problem ?? compiled;
  } catch (error) {
    if (error instanceof CompileError && !context.latch.failure) return error.message;
    throw error;
  }
}

async function judge(
  context: GpuContext,
  request: PlanRequest,
  key: string,
  trial: Trial,
): Promise<CompiledPlan | DriverError> {
  const { operation, signature, sharing } = request;
  const plan = planOf(operation, signature, context.policy, sharing);
  const first = await attempt(context, plan, trial);
  const retries = typeof first === 'string' && (plan.tiling.tiled || plan.tiling.shuffledLanes > 1);
  const last = retries
    ? await attempt(context, planOf(operation, signature, plainer(context.policy), sharing), trial)
    : first;
  const check: KernelCheck = {
    kernel: `${signature.outputs.map(nameOf).join(', ')} with parts: ${signature.parts}`,
    outcome: typeof last === 'string' ? 'failed' : retries ? 'plain' : 'passed',
    problem: [last, first].find((outcome) => typeof outcome === 'string'),
  };
  context.checks.set(key, check);
  return typeof last === 'string' ? driverError(context, check) : last;
}

/** Plans, compiles and tries a signature once for each device. Rejects with a `DriverError` if no variant is right. */
export async function trustedPlan(context: GpuContext, request: PlanRequest, trial: Trial): Promise<CompiledPlan> {
  const key = keyOf(request);
  const verdict = await context.programs.once(key, () => judge(context, request, key, trial));
  if (verdict instanceof DriverError) throw verdict;
  return verdict;
}
