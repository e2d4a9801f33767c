import { FailureLatch } from '../util/failure-latch.js';
import { DeviceLostError } from './errors.js';
import { KeptBuffers } from './kept-buffers.js';
import { BufferPool } from './pool.js';
import { ProgramCache } from './programs.js';
import type { TilingPolicy } from './tiling.js';
import type { KernelCheck } from './types.js';

/** One device and all that the library keeps on it. */
export class GpuContext {
  readonly device: GPUDevice;
  readonly policy: TilingPolicy;
  readonly programs: ProgramCache;
  readonly pool: BufferPool;
  readonly kept: KeptBuffers;
  /** How each plan fared on its first use, by its key. */
  readonly checks = new Map<string, KernelCheck>();
  // Copied, as reading a device's limits is a call into the browser.
  readonly offsetAlignment: number;
  /** The most bytes that a binding can reach from any offset. */
  readonly maxSpanBytes: number;
  readonly maxWorkgroups: number;
  /** Fails when the device is lost or the engine destroyed. */
  readonly latch = new FailureLatch();

  constructor(device: GPUDevice, policy: TilingPolicy) {
    this.device = device;
    const subgroupSize = (device.features.has('subgroups') && device.adapterInfo.subgroupMinSize) || 1;
    this.policy = {
      ...policy,
      threads: Math.min(
        policy.threads,
        device.limits.maxComputeWorkgroupSizeX,
        device.limits.maxComputeInvocationsPerWorkgroup,
      ),
      shuffledLanes: Math.min(policy.shuffledLanes, subgroupSize),
    };
    this.programs = new ProgramCache(device);
    this.pool = new BufferPool(device);
    this.kept = new KeptBuffers(device);
    this.offsetAlignment = device.limits.minStorageBufferOffsetAlignment;
    // The shaders index values with 32 bits.
    this.maxSpanBytes = Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 31) - this.offsetAlignment;
    this.maxWorkgroups = device.limits.maxComputeWorkgroupsPerDimension;
    device.lost.then(({ message, reason }) => this.markLost(message || reason));
  }

  /** Does the work with new buffers and frees them, so that it neither finds old results nor disturbs the pool. */
  async withOwnBuffers<Value>(work: (context: GpuContext) => Promise<Value>): Promise<Value> {
    const own = { pool: new BufferPool(this.device), kept: new KeptBuffers(this.device) };
    try {
      return await work(Object.assign(Object.create(this), own, { markLost: this.markLost.bind(this) }));
    } finally {
      own.pool.destroy();
      own.kept.destroy();
    }
  }

  markLost(detail: string): void {
    this.close(new DeviceLostError(`The GPU device was lost (${detail.trim()}).`));
  }

  /** Frees the library's buffers and rejects all that waits on the device. */
  close(failure: Error): void {
    if (this.latch.failure) return;
    this.latch.fail(failure);
    this.pool.destroy();
    this.kept.destroy();
    this.programs.clear();
  }
}
