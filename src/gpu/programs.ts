import { LruCache } from '../util/lru-cache.js';
import type { Bindings } from './bindings.js';
import { CompileError, withErrorScopes } from './errors.js';
import { COMPUTE_STAGE, LABEL } from './flags.js';
import type { Shader } from './shader.js';
import { type Constants, specialise } from './specialise.js';
import { throttleDawnPolling } from './workarounds/dawn-polling.js';

const MAX_PROGRAMS = 512;

/** One way to specialise a shader. */
export interface Variant {
  shader: Shader;
  constants: Constants;
  bindings: Bindings;
}

/** A variant, ready to dispatch. */
export interface Program {
  pipeline: GPUComputePipeline;
  bindGroupLayout: GPUBindGroupLayout;
}

/** The programs for a kernel's variants. */
export type Programs = ReadonlyMap<Variant, Program>;

function describePipeline(
  device: GPUDevice,
  { shader, constants, bindings }: Variant,
): [GPUBindGroupLayout, GPUComputePipelineDescriptor] {
  const label = `${LABEL} ${shader.name}`;
  const { storage, view } = shader.layout;
  const entryOf = (binding: number, type: GPUBufferBindingType): GPUBindGroupLayoutEntry => ({
    binding,
    visibility: COMPUTE_STAGE,
    buffer: { type },
  });
  const entries = bindings.bound.map((name) =>
    entryOf(storage[name].binding, storage[name].access === 'read' ? 'read-only-storage' : 'storage'),
  );
  const layout = device.createBindGroupLayout({ label, entries: [entryOf(view.binding, 'uniform'), ...entries] });
  const module = device.createShaderModule({ label, code: specialise(shader, constants) });
  return [
    layout,
    { label, layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }), compute: { module } },
  ];
}

/** Returns at once. The device compiles before it runs anything else, and reports a failure to the error scopes. */
export function compileSync(device: GPUDevice, variants: readonly Variant[]): Programs {
  const entries = variants.map((variant): [Variant, Program] => {
    const [bindGroupLayout, descriptor] = describePipeline(device, variant);
    return [variant, { bindGroupLayout, pipeline: device.createComputePipeline(descriptor) }];
  });
  return new Map(entries);
}

function compile(device: GPUDevice, variant: Variant): Promise<Program> {
  return withErrorScopes(device, async () => {
    const [bindGroupLayout, descriptor] = describePipeline(device, variant);
    const pipeline = device.createComputePipelineAsync(descriptor);
    throttleDawnPolling(pipeline);
    return { bindGroupLayout, pipeline: await pipeline };
  }).catch((cause: Error) => {
    throw new CompileError(`it did not compile (${cause.message.trim()})`, { cause });
  });
}

/** Compiles each variant once, also when it is asked for again while it compiles. */
export class ProgramCache {
  private readonly device: GPUDevice;
  private readonly programs = new LruCache<Promise<unknown>>(MAX_PROGRAMS);

  constructor(device: GPUDevice) {
    this.device = device;
  }

  async compile(variants: readonly Variant[]): Promise<Programs> {
    const entries = variants.map(async (variant): Promise<[Variant, Program]> => {
      const key = `${variant.shader.name} ${Object.values(variant.constants).join(' ')}`;
      return [variant, await this.once(key, () => compile(this.device, variant))];
    });
    return new Map(await Promise.all(entries));
  }

  /** Keeps a program, or a set of them, unless it fails to compile. */
  once<Compiled>(key: string, compile: () => Promise<Compiled>): Promise<Compiled> {
    return this.programs.get(key, () => {
      const compiled = compile();
      compiled.catch(() => this.programs.evict(key));
      return compiled;
    }) as Promise<Compiled>;
  }

  clear(): void {
    this.programs.clear();
  }
}
