import { nameOf } from '../batch/signature.js';
import type { GpuContext } from './context.js';
import type { GpuOperation, KernelSignature } from './operation.js';
import { type Plan, planOf, type Sharing, variantsOf } from './plan.js';
import type { Programs } from './programs.js';

export interface CompiledPlan {
  plan: Plan;
  programs: Programs;
}

function keyOf(operation: GpuOperation, signature: KernelSignature, sharing: Sharing): string {
  const { parts, parameter, roles, outputs, close, allPairs, narrowed, layouts } = signature;
  const choices = [operation.shader.name, parts, parameter, close, allPairs, narrowed, sharing];
  return JSON.stringify([choices, roles, outputs.map(nameOf), layouts, operation.constants?.(signature)]);
}

/** Plans and compiles a signature once for each device. */
export function compilePlan(
  context: GpuContext,
  operation: GpuOperation,
  signature: KernelSignature,
  sharing: Sharing,
): Promise<CompiledPlan> {
  return context.programs.once(keyOf(operation, signature, sharing), async () => {
    const plan = planOf(operation, signature, context.policy, sharing);
    return { plan, programs: await context.latch.guard(context.programs.compile(variantsOf(plan))) };
  });
}
