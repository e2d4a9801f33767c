import { LruCache } from '../util/lru-cache.js';
import { napDuring } from './dawn-naps.js';
import { withErrorScopes } from './errors.js';
import { COMPUTE_STAGE, LABEL } from './flags.js';
import { type Shader, VIEW_BINDING } from './shader.js';
import { type Constants, specialise } from './specialise.js';

const MAX_ENTRIES = 512;

/** A specialised shader, ready to dispatch. */
export interface Program {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  /** The storage buffers that this variant uses, each with its binding. */
  storage: [string, number][];
  viewWords: string[];
}

export interface Variant {
  constants: Constants;
  bindings: readonly string[];
}

function bufferTypeOf(binding: number, code: string): GPUBufferBindingType {
  if (binding === VIEW_BINDING) return 'uniform';
  // The build leaves no spaces there, and no `read`, which is the default.
  return code.includes(`(${binding})var<storage>`) ? 'read-only-storage' : 'storage';
}

/** A program, all but its pipeline, and the descriptor of that. */
export function describeProgram(
  device: GPUDevice,
  shader: Shader,
  { constants, bindings }: Variant,
): [Omit<Program, 'pipeline'>, GPUComputePipelineDescriptor] {
  const label = `${LABEL} ${shader.name}`;
  const code = specialise(shader.source, constants);
  const storage = bindings.map((name): [string, number] => [name, shader.bindings.split(',').indexOf(name)]);
  const entries = [VIEW_BINDING, ...storage.map(([, binding]) => binding)].map(
    (binding): GPUBindGroupLayoutEntry => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type: bufferTypeOf(binding, code) },
    }),
  );
  const layout = device.createBindGroupLayout({ label, entries });
  return [
    { layout, storage, viewWords: shader.viewWords.split(',') },
    {
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ label, code }) },
    },
  ];
}

/** Compiles each variant once, also when it is asked for again while it compiles. */
export class ProgramCache {
  private readonly device: GPUDevice;
  private readonly programs = new LruCache<Promise<unknown>>(MAX_ENTRIES);

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** `key` must tell the shader's variants apart. */
  get(shader: Shader, key: string, describe: () => Variant): Promise<Program> {
    return this.once(`${shader.name} ${key}`, () =>
      withErrorScopes(this.device, async () => {
        const [layouts, descriptor] = describeProgram(this.device, shader, describe());
        const pipeline = this.device.createComputePipelineAsync(descriptor);
        napDuring(pipeline);
        return { ...layouts, pipeline: await pipeline };
      }),
    );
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
