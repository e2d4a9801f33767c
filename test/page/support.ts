import { createEngine } from '../../dist/index.js';
import { deviceTakenForHardware, plainDevice, watchBuffers } from '../../harness/gpu.js';

/** Runs a scenario on an engine with the application's device. It fails if any error reaches the application's scopes. */
export async function onOwnDevice(scenario, asHardware = false) {
  const device = await (asHardware ? deviceTakenForHardware() : plainDevice());
  const ledger = watchBuffers(device);
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const engine = await createEngine({ device, backend: 'webgpu' });
  try {
    const result = await scenario({ device, engine, ledger });
    const error = (await device.popErrorScope()) ?? (await device.popErrorScope());
    if (error) throw new Error(`The application's error scope caught: ${error.message}`);
    // The plainer variant would hide a fault in the first.
    const plain = engine.checks.find(({ outcome }) => outcome === 'plain');
    if (plain) throw new Error(`${plain.kernel}: ${plain.problem}`);
    return result;
  } finally {
    engine.destroy();
    device.destroy();
  }
}

/** What a call threw, as text. */
export async function failureOf(call) {
  try {
    await call();
    return 'no error';
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}
