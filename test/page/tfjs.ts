import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-webgpu';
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

/** Passes the descriptors of the library's objects through `change`, until the returned function is called. */
function intercept(device, method, change) {
  const original = device[method].bind(device);
  device[method] = (descriptor) => original(isOurs(descriptor) ? change(descriptor) : descriptor);
  return () => delete device[method];
}

const FAULTS = {
  compilation: (device) => intercept(device, 'createShaderModule', (module) => ({ ...module, code: 'not WGSL' })),
  submit: (device) => intercept(device, 'createBindGroup', (group) => ({ ...group, entries: [] })),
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
    FAULTS[fault](device);
    const { values } = await evaluate(name, inputs, steps);
    return { values, later: await failureOf(() => evaluate(name, inputs, steps)) };
  });
}
