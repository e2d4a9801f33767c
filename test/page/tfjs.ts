import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-webgpu';
import { ccLoss } from '../../dist/tfjs/index.js';

/** The loss and the gradient of its weighted sum on TensorFlow.js's WebGPU back end, and what that read back or left behind. */
export async function lossOnWebGpu(x, eta, shape, upstream) {
  await tf.setBackend('webgpu');
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  const backend = tf.backend();
  let reads = 0;
  for (const name of ['read', 'readSync']) {
    const read = Object.getPrototypeOf(backend)[name];
    backend[name] = (...args) => {
      reads++;
      return read.apply(backend, args);
    };
  }
  backend.device.pushErrorScope('validation');
  const [targets, logits, weights] = [
    tf.tensor(x, shape),
    tf.tensor(eta, shape),
    tf.tensor(upstream, shape.slice(0, -1)),
  ];
  const before = tf.memory().numTensors;
  // Logits that a layer has only just computed, in work that is not yet submitted.
  const loss = tf.tidy(() => ccLoss(targets, tf.neg(tf.neg(logits))));
  const gradient = tf.grad((input) => tf.sum(tf.mul(ccLoss(targets, input), weights)))(logits);
  const counts = { reads, newTensors: tf.memory().numTensors - before };
  const error = (await backend.device.popErrorScope())?.message;
  return { ...counts, error, loss: await loss.data(), gradient: await gradient.data() };
}
