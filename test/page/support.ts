import { createEngine } from '../../dist/index.js';
import { deviceTakenForHardware, plainDevice, watchBuffers } from '../../harness/gpu.js';

async function openEngine(asHardware) {
  const device = await (asHardware ? deviceTakenForHardware() : plainDevice());
  return { device, ledger: watchBuffers(device), engine: await createEngine({ device, backend: 'webgpu' }) };
}

/** Fails if any error reaches the application's scopes. */
async function inErrorScopes(scenario, opened) {
  const { device, engine } = opened;
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const outcome = (async () => scenario(opened))();
  await Promise.allSettled([outcome]);
  const [error] = [await device.popErrorScope(), await device.popErrorScope()].filter(Boolean);
  const result = await outcome;
  if (error) throw new Error(`The application's error scope caught: ${error.message}`);
  // The plainer variant would hide a fault in the first.
  const plain = engine.checks.find((check) => check.outcome === 'plain');
  if (plain) throw new Error(`${plain.kernel}: ${plain.problem}`);
  return result;
}

/** Runs a scenario on a new engine with the application's device. */
export async function onOwnDevice(scenario, asHardware = false) {
  const opened = await openEngine(asHardware);
  try {
    return await inErrorScopes(scenario, opened);
  } finally {
    opened.engine.destroy();
    opened.device.destroy();
  }
}

const shared = new Map();

/** The same on an engine that lasts, so that each kernel is compiled once. */
export async function onSharedDevice(scenario, asHardware = false) {
  if (!shared.has(asHardware)) shared.set(asHardware, await openEngine(asHardware));
  return inErrorScopes(scenario, shared.get(asHardware));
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
