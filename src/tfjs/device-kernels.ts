// The kernels that are compiled on a device, and the errors that the device reports later.
import { checkKernel, type KernelOf, type KernelOptions, prepareSync } from '../index.js';
import { KERNELS, type KernelName, outputsOf } from './kernels.js';

const ERROR_FILTERS: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

function optionsFor(name: KernelName, parts: number): KernelOptions {
  return { parts, parameter: 'eta', outputs: outputsOf(name) } as KernelOptions;
}

function keyOf(name: KernelName, parts: number): string {
  return `${name} ${parts}`;
}

class DeviceKernels {
  private readonly device: GPUDevice;
  private readonly kernels = new Map<string, KernelOf<object>>();
  private unreported: Error | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** Throws what has gone wrong before: WebGPU reports an error only after the call that caused it has returned. */
  submit(name: KernelName, parts: number, buffers: object): void {
    const { device, unreported } = this;
    this.unreported = undefined;
    const kernel = this.kernelFor(name, parts);
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
    try {
      const encoder = device.createCommandEncoder();
      // A kernel that has failed its check throws here, and says more than the error of a submit does.
      kernel.encode(encoder, buffers);
      if (unreported) throw unreported;
      device.queue.submit([encoder.finish()]);
    } finally {
      void this.keepError(name, parts);
    }
  }

  async check(parts: number): Promise<void> {
    const names = Object.keys(KERNELS) as KernelName[];
    await Promise.all(names.map((name) => checkKernel(this.device, optionsFor(name, parts))));
    // Those made before the check may be of a variant that it has ruled out.
    for (const name of names) this.kernels.delete(keyOf(name, parts));
    this.unreported = undefined;
  }

  private kernelFor(name: KernelName, parts: number): KernelOf<object> {
    const key = keyOf(name, parts);
    const kernel = this.kernels.get(key) ?? (prepareSync(this.device, optionsFor(name, parts)) as KernelOf<object>);
    this.kernels.set(key, kernel);
    return kernel;
  }

  private async keepError(name: KernelName, parts: number): Promise<void> {
    const errors = await Promise.all(ERROR_FILTERS.map(() => this.device.popErrorScope().catch((error) => error)));
    const cause: GPUError | undefined = errors.find(Boolean);
    if (!cause) return;
    const message = `The ${name} kernel for ${parts} parts failed on this GPU, and its results were NaN: ${cause.message}`;
    this.unreported ??= new Error(message, { cause });
  }
}

/** For as long as TensorFlow.js keeps the device. */
const kept = new WeakMap<GPUDevice, DeviceKernels>();

export function kernelsOn(device: GPUDevice): DeviceKernels {
  const kernels = kept.get(device) ?? new DeviceKernels(device);
  kept.set(device, kernels);
  return kernels;
}
