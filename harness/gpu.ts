import { requestAdapter } from '../src/gpu/adapter.js';
import { COPY_DST, COPY_SRC, MAP_READ, READ_MODE, STORAGE } from '../src/gpu/flags.js';

/** A device with default limits and no optional features. Rejects if there is no adapter. */
export async function plainDevice(): Promise<GPUDevice> {
  return (await requestAdapter()).requestDevice();
}

/** Makes an engine take the device's adapter for this kind, whatever it really is. */
export function disguised(device: GPUDevice, isFallbackAdapter: boolean): GPUDevice {
  const value = { subgroupMinSize: device.adapterInfo.subgroupMinSize, description: 'test adapter', isFallbackAdapter };
  return Object.defineProperty(device, 'adapterInfo', { value });
}

/** Passes every shader's text through `rewrite` on its way to the driver. */
export function rewritingShaders(device: GPUDevice, rewrite: (code: string) => string): GPUDevice {
  const createShaderModule = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) => createShaderModule({ ...descriptor, code: rewrite(descriptor.code) });
  return device;
}

/** With subgroups where the adapter has them. */
export async function deviceTakenForHardware(): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  const requiredFeatures: GPUFeatureName[] = adapter.features.has('subgroups') ? ['subgroups'] : [];
  return disguised(await adapter.requestDevice({ requiredFeatures }), false);
}

/** Subgroups, as an engine's own device has them, and timestamps. */
export const TIMING_FEATURES: GPUFeatureName[] = ['subgroups', 'timestamp-query'];

/** A device with default limits, and those of the features that the adapter offers. */
export async function timingDevice(): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  return adapter.requestDevice({
    requiredFeatures: TIMING_FEATURES.filter((feature) => adapter.features.has(feature)),
  });
}

/** A storage buffer with these contents, or of so many zeros. */
export function storageBuffer(device: GPUDevice, contents: Float32Array<ArrayBuffer> | number): GPUBuffer {
  const size = typeof contents === 'number' ? 4 * contents : contents.byteLength;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  if (typeof contents !== 'number') device.queue.writeBuffer(buffer, 0, contents);
  return buffer;
}

export function submit(device: GPUDevice, record: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  record(encoder);
  device.queue.submit([encoder.finish()]);
}

export async function readFloats(device: GPUDevice, buffer: GPUBuffer): Promise<Float32Array<ArrayBuffer>> {
  const staging = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  submit(device, (encoder) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size));
  await staging.mapAsync(READ_MODE);
  const values = new Float32Array(staging.getMappedRange().slice(0));
  staging.destroy();
  return values;
}

export interface Ledger {
  created: number;
  liveBuffers: number;
  liveBytes: number;
  peakBytes: number;
}

/** Counts the buffers that are made on a device from now on, until each is destroyed. */
export function watchBuffers(device: GPUDevice): Ledger {
  const ledger = { created: 0, liveBuffers: 0, liveBytes: 0, peakBytes: 0 };
  const createBuffer = device.createBuffer.bind(device);
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    ledger.created++;
    ledger.liveBuffers++;
    ledger.liveBytes += descriptor.size;
    ledger.peakBytes = Math.max(ledger.peakBytes, ledger.liveBytes);
    buffer.destroy = () => {
      ledger.liveBuffers--;
      ledger.liveBytes -= descriptor.size;
      buffer.destroy = destroy;
      return destroy();
    };
    return buffer;
  };
  return ledger;
}
