// The kernels that are compiled on a device, and the errors that the device reports later.
import { type KernelOf, type KernelOptions, prepareSync } from '../index.js';
import { type KernelName, outputsOf } from './kernels.js';

const ERROR_FILTERS: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

function optionsFor(name: KernelName, parts: number): KernelOptions {
  return { parts, parameter: 'eta', outputs: outputsOf(name) } as KernelOptions;
}

class DeviceKernels {
  private readonly device: GPUDevice;
  private readonly kernels = new Map<string, KernelOf<object>>();
  private unreported: Error | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** WebGPU reports an error only after the call that caused it has returned, so the next call throws it. */
  submit(name: KernelName, parts: number, buffers: object): void {
    const { device, unreported } = this;
    this.unreported = undefined;
    if (unreported) throw unreported;
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
    try {
      const encoder = device.createCommandEncoder();
      this.kernelFor(name, parts).encode(encoder, buffers);
      device.queue.submit([encoder.finish()]);
    } finally {
      void this.keepError(name, parts);
    }
  }

  private kernelFor(name: KernelName, parts: number): KernelOf<object> {
    const key = `${name} ${parts}`;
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
