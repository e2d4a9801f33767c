import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-webgpu';
import { ccCheckKernels } from '../../dist/tfjs/index.js';
import { disguised } from '../../harness/gpu.js';
import { differentiated, evaluate, tensorsOf } from '../tfjs/scenarios.js';
import { failureOf } from './support.js';

export * from '../tfjs/scenarios.js';

const createBackend = tf.findBackendFactory('webgpu');

export async function useWebGpu() {
  await tf.setBackend('webgpu');
  return tf.getBackend();
}

/** Runs a scenario on a back end with a new device, which has no kernels yet. */
async function onNewDevice(scenario) {
  tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', createBackend);
  await useWebGpu();
  return scenario(tf.backend().device);
}

/** Counts the tensors that a derivative reads back, and catches the device's errors. */
export async function traffic(name, inputs, steps) {
  const backend = tf.backend();
  // Otherwise the back end computes small tensors on the CPU, and reads them as it does so.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  let reads = 0;
  for (const method of ['read', 'readSync']) {
    backend[method] = (...args) => {
      reads++;
      return Object.getPrototypeOf(backend)[method].apply(backend, args);
    };
  }
  backend.device.pushErrorScope('validation');
  tf.tidy(() => void differentiated(name, steps)(tensorsOf(inputs)));
  for (const method of ['read', 'readSync']) delete backend[method];
  tf.env().set('WEBGPU_CPU_FORWARD', true);
  return { reads, error: (await backend.device.popErrorScope())?.message };
}

const isOurs = ({ label }) => label?.includes('continuous-categorical');

/** Passes the descriptors of the library's objects through `change`. */
function intercept(device, method, change) {
  const original = device[method].bind(device);
  device[method] = (descriptor) => original(isOurs(descriptor) ? change(descriptor) : descriptor);
}

const rewriting = (rewrite) => (device) =>
  intercept(device, 'createShaderModule', (module) => ({ ...module, code: rewrite(module.code) }));

const FAULTS = {
  compilation: rewriting(() => 'not WGSL'),
  // It begins after the check, which therefore cannot report it.
  async submit(device, parts) {
    await ccCheckKernels(parts);
    intercept(device, 'createBindGroup', (group) => ({ ...group, entries: [] }));
  },
  arithmetic: rewriting((code) => code.replaceAll('return 1.0 / (', 'return 1.01 / (')),
  // Only the variant for hardware has barriers at so few parts.
  barriers: (device) =>
    rewriting((code) => code.replaceAll('workgroupBarrier();', 'workgroupBarrier(1);'))(disguised(device, false)),
};

/** Leaves plausible numbers in the buffers that TensorFlow.js will use again. */
function fillPool(inputs) {
  const shapes = Object.values(inputs).flatMap(({ shape }) => [shape, shape.slice(0, -1)]);
  tf.tidy(() => void shapes.flatMap((shape) => Array.from({ length: 8 }, () => tf.fill(shape, 0.5).dataToGPU())));
}

/** What the first call gives under a fault, and what a later one throws. */
export function underFault(fault, name, inputs, steps) {
  return onNewDevice(async (device) => {
    fillPool(inputs);
    await FAULTS[fault](device, Object.values(inputs)[0].shape.at(-1));
    const { values } = await evaluate(name, inputs, steps);
    return { values, later: await failureOf(() => evaluate(name, inputs, steps)) };
  });
}

/** How `ccCheckKernels` ends under a fault, after a call that did not wait for it, and what the next call gives. */
export function checkedUnderFault(fault, name, inputs, steps) {
  return onNewDevice(async (device) => {
    FAULTS[fault](device);
    const { values: early } = await evaluate(name, inputs, steps);
    const check = await failureOf(() => ccCheckKernels(inputs.logits.shape.at(-1)));
    return { early, check, later: await evaluate(name, inputs, steps).then(({ values }) => values, String) };
  });
}
