// Engines on drivers that break the specification, each imitated by a change to the shaders' text.
import { checkKernel, checkWgsl, createEngine, prepareSync } from '../../dist/index.js';
import { pastBounds, sampledErrors } from '../../harness/errors.js';
import { deviceTakenForHardware, readFloats, rewritingShaders, storageBuffer, submit } from '../../harness/gpu.js';
import { hardLogits } from '../../harness/hard-rows.js';
import { withPermutedLanes } from '../../harness/lawful-driver.js';
import { Random } from '../../harness/random.js';
import { failureOf } from './support.js';

const swap = (before, after) => (code) => code.replaceAll(before, after);

const FAULTS = {
  none: (code) => code,
  'exp2 is 0.01% high': swap(/let (\w*sizes) = exp2\(/g, 'let $1 = 1.0001 * exp2('),
  'round truncates': swap(/let (\w*rise) = round\(/g, 'let $1 = 0.6 / 256.0 + floor('),
  'a reciprocal has 14 bits': swap('return 1.0 / (', 'return 1.00006 / ('),
  'log has the wrong base': swap('-log(', '-0.1 * log2('),
  'no barrier': swap('workgroupBarrier();', ''),
  'a shuffle stays in place': swap('subgroupShuffleXor(own, distance)', 'own'),
  'lanes are taken to follow the local index': (code) =>
    withPermutedLanes(
      code
        .replace('@builtin(subgroup_invocation_id)', '@builtin(local_invocation_index)')
        .replace('subgroupMax(first) + ', ''),
    ),
  'the tile drops a store': swap(/tile\[section\].*\[slot\] = bits;/g, 'if (slot != 2u) { $& }'),
  'later workgroups store nothing': swap('mean[at] = bits;', 'if (task.firstRow == 0u) { mean[at] = bits; }'),
  'the status is not stored': swap('status[at] = bits;', ''),
  'NaN is assumed away': swap('select(NAN_BITS, 0u, rowStatus == STATUS_valid)', '0u'),
  'subgroups do not compile': swap('enable subgroups;', 'enable nothing;'),
  'nothing compiles': (code) => `${code} fn`,
};

const OUTPUTS = ['logNormalizer', 'mean'];
const ROWS = 150;

async function onDriver(fault, scenario) {
  const device = rewritingShaders(await deviceTakenForHardware(), FAULTS[fault]);
  try {
    return await scenario(device);
  } finally {
    device.destroy();
  }
}

const outcomesOf = (engine) => engine.checks.map(({ outcome }) => outcome);

export async function hasSubgroups() {
  return onDriver('none', (device) => device.features.has('subgroups'));
}

/** Evaluates twice under `auto`, and once with the GPU demanded. */
export function evaluateOn(fault, parts) {
  return onDriver(fault, async (device) => {
    const batch = { parts, eta: hardLogits(ROWS, parts, new Random(1)) };
    const engine = await createEngine({ device });
    await engine.evaluate(batch, OUTPUTS);
    const errors = sampledErrors(batch, await engine.evaluate(batch, OUTPUTS), ROWS, ROWS);
    const demanding = await createEngine({ device, backend: 'webgpu' });
    return {
      outcomes: outcomesOf(engine),
      pastBounds: pastBounds(errors, parts, 'float32'),
      demanded: await failureOf(() => demanding.evaluate(batch, OUTPUTS)),
    };
  });
}

export function prepareOn(fault, options) {
  return onDriver(fault, async (device) => {
    const engine = await createEngine({ device });
    return { failure: await failureOf(() => engine.prepare(options)), outcomes: outcomesOf(engine) };
  });
}

export function checkWgslOn(fault, options) {
  return onDriver(fault, (device) => failureOf(() => checkWgsl(device, options)));
}

/** Uses a kernel from `prepareSync` once its check has ended, with or without `checkKernel` before. */
export function prepareSyncOn(fault, parts, checksFirst) {
  return onDriver(fault, (device) =>
    failureOf(async () => {
      const options = { parts, parameter: 'eta', outputs: ['mean'] };
      if (checksFirst) await checkKernel(device, options);
      const kernel = prepareSync(device, options);
      await kernel.checked.catch(() => {});
      const eta = hardLogits(ROWS, parts, new Random(1));
      const buffers = { eta: storageBuffer(device, eta), mean: storageBuffer(device, eta.length) };
      submit(device, (encoder) => kernel.encode(encoder, { rows: ROWS, ...buffers }));
      const errors = sampledErrors({ parts, eta }, { mean: await readFloats(device, buffers.mean) }, ROWS, ROWS);
      if (pastBounds(errors, parts, 'float32').mean) throw new Error('The means are wrong.');
    }),
  );
}
