import { Instance } from './instance.js';
import { needsOwnInstance, type Plan } from './plan.js';

/** A program's WebAssembly at one precision. */
export interface Build {
  module: WebAssembly.Module;
  float32: boolean;
  /** For all the jobs that need none of their own. */
  instance: Instance;
}

function instantiate(module: WebAssembly.Module, float32: boolean): Instance {
  return new Instance(new WebAssembly.Instance(module).exports, float32);
}

export function buildFrom(module: WebAssembly.Module, float32: boolean): Build {
  return { module, float32, instance: instantiate(module, float32) };
}

export function instanceFor(build: Build, plan: Plan): Instance {
  return needsOwnInstance(plan) ? instantiate(build.module, build.float32) : build.instance;
}
