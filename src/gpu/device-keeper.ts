import { requestAdapter, summariseAdapter } from './adapter.js';
import { GpuContext } from './context.js';
import { DeviceLostError } from './errors.js';
import { LABEL } from './flags.js';
import { HARDWARE_POLICY, SOFTWARE_POLICY, type TilingPolicy } from './tiling.js';

/** Work that loses so many devices in a row is probably what loses them. */
const MAX_ATTEMPTS = 3;

export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  return adapter.requestDevice({
    label: LABEL,
    requiredFeatures: adapter.features.has('subgroups') ? ['subgroups'] : [],
  });
}

export function policyFor(device: GPUDevice): TilingPolicy {
  return summariseAdapter(device.adapterInfo).software ? SOFTWARE_POLICY : HARDWARE_POLICY;
}

/** Holds the engine's device, and replaces it when it is lost if it is the engine's own. */
export class DeviceKeeper {
  context: GpuContext;
  private readonly ownsDevice: boolean;
  private replacing: Promise<void> | undefined;
  private destroyed: Error | undefined;

  constructor(device: GPUDevice, ownsDevice: boolean, policy = policyFor(device)) {
    this.context = new GpuContext(device, policy);
    this.ownsDevice = ownsDevice;
  }

  /** Runs `work`, and runs it again on a new device if it loses this one. */
  async withContext<Value>(work: (context: GpuContext) => Promise<Value>): Promise<Value> {
    for (let attempt = 1; ; attempt++) {
      if (this.context.latch.failure) await this.replaceDevice(this.context.latch.failure);
      const { context } = this;
      try {
        return await work(context);
      } catch (error) {
        if (!context.latch.failure) throw error;
        if (attempt === MAX_ATTEMPTS) throw this.destroyed ?? context.latch.failure;
      }
    }
  }

  destroy(reason: Error): void {
    this.destroyed = reason;
    this.context.close(reason);
    if (this.ownsDevice) this.context.device.destroy();
  }

  private async replaceDevice(loss: Error): Promise<void> {
    if (this.destroyed) throw this.destroyed;
    if (!this.ownsDevice) {
      const advice =
        'It was passed to createEngine, so the engine cannot replace it: create a new engine on a new device.';
      throw new DeviceLostError(`${loss.message} ${advice}`, { cause: loss });
    }
    this.replacing ??= this.openNewDevice(loss).finally(() => {
      this.replacing = undefined;
    });
    await this.replacing;
  }

  private async openNewDevice(loss: Error): Promise<void> {
    this.context.device.destroy();
    const device = await requestAdapter()
      .then(requestDevice)
      .catch((cause: Error) => {
        throw new DeviceLostError(`${loss.message} No other could be had. ${cause.message}`, { cause });
      });
    if (this.destroyed) {
      device.destroy();
      throw this.destroyed;
    }
    this.context = new GpuContext(device, policyFor(device));
  }
}
