import { type AdapterSummary, createEngine, type Engine } from 'continuous-categorical';

let opening: Promise<Engine | undefined> | undefined;

/** This thread's engine on any adapter, or undefined without WebGPU. */
export function gpuEngine(): Promise<Engine | undefined> {
  opening ??= createEngine({ backend: 'webgpu' }).catch(() => undefined);
  return opening;
}

export function describeAdapter({ name, software }: AdapterSummary): string {
  return software ? `${name}, a software adapter that runs on the CPU` : `your GPU, ${name}`;
}
