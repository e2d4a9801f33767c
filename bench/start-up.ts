// From nothing to a first result, beside getting a device and running a copy kernel once.
import { plainDevice } from '../harness/gpu.js';
import { Random } from '../harness/random.js';
import { createEngine } from '../src/index.js';
import { compileBareRoundTrip } from './bare-dispatch.js';
import { atMost, type Findings } from './findings.js';
import { race } from './race.js';
import { type Rig, VALUE_AND_GRADIENT } from './rig.js';
import { timed } from './timing.js';

const OURS = 'createEngine and one row';
const BARE = 'A device and the copy kernel';

/** Each round compiles anew, so there are fewer. */
const MAX_ROUNDS = 3;

/** Until it is undone, every shader stores a new number at its start. A comment would not reach a driver's cache. */
function defeatShaderCaches(device: GPUDevice): () => void {
  const devices: GPUDevice = Object.getPrototypeOf(device);
  const { createShaderModule } = devices;
  devices.createShaderModule = function (descriptor) {
    const code = descriptor.code.replace(/@compute[^{]*\{/, `$&cacheSalt = ${Math.floor(Math.random() * 2 ** 32)}u;`);
    return createShaderModule.call(this, { ...descriptor, code: `${code}\nvar<private> cacheSalt: u32;` });
  };
  return () => Object.assign(devices, { createShaderModule });
}

/** The time of work that leaves something to destroy, which is not counted. */
async function timeUntil(work: () => Promise<{ destroy(): void }>): Promise<number> {
  const made = Promise.resolve().then(work);
  const ms = await timed(() => made);
  (await made).destroy();
  return ms;
}

function timeEngine(parts: number): Promise<number> {
  const eta = new Random(parts).floats(parts, -6, 6);
  return timeUntil(async () => {
    const engine = await createEngine({ backend: 'webgpu' });
    await engine.evaluate({ parts, eta }, VALUE_AND_GRADIENT);
    return engine;
  });
}

function timeBareDevice(): Promise<number> {
  return timeUntil(async () => {
    const device = await plainDevice();
    await (await compileBareRoundTrip(device))(new Float32Array(4));
    return device;
  });
}

export async function measureStartUp({ device, parts, rounds }: Rig): Promise<Findings> {
  const contenders = parts.flatMap((column) => [
    { name: OURS, column, rows: 1, time: () => timeEngine(column) },
    { name: BARE, column, rows: 1, time: timeBareDevice },
  ]);
  const undo = defeatShaderCaches(device);
  const { figures, rateOf } = await race('To the first result, ms', contenders, Math.min(rounds, MAX_ROUNDS)).finally(
    undo,
  );
  // The bare case is the same at every K, so all its times count.
  const bareRate = parts.map((column) => rateOf(BARE, column)).sort((a, b) => a - b)[parts.length >> 1];
  return {
    figures: figures.map((figure) => ({ ...figure, value: 1000 / figure.value })),
    checks: parts.map((column) => atMost('First result ÷ a bare one', bareRate / rateOf(OURS, column), 5, column)),
  };
}
