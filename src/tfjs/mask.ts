// Takes rows of weight 0 out of a computation. Multiplying by the weight would not do, as 0 × NaN is NaN.
import * as tf from '@tensorflow/tfjs-core';
import { stopGradient, withGradients } from './autodiff.js';
import { partsOf } from './kernels.js';
import { currentWebGpuBackend } from './webgpu.js';

/** On the cpu and wasm back ends, tf.where and its broadcast would take as long as the loss itself. */
function maskOnHost(matrix: tf.Tensor, weights: tf.Tensor, filler: number): tf.Tensor {
  const [values, width] = [new Float32Array(matrix.dataSync()), partsOf(matrix)];
  weights.dataSync().forEach((weight, row) => {
    if (weight === 0) values.fill(filler, row * width, (row + 1) * width);
  });
  return tf.tensor(values, matrix.shape);
}

/** The kernel takes a condition for each row, which tf.where would first copy for each part. */
function maskOnDevice(matrix: tf.Tensor, weights: tf.Tensor, filler: number): tf.Tensor {
  const condition = tf.reshape(tf.notEqual(weights, 0), [weights.size]);
  return tf.engine().runKernel(tf.Select, { condition, t: matrix, e: tf.fill(matrix.shape, filler, 'float32') });
}

/** The matrix with `filler` in its rows of weight 0. Every derivative is exactly 0 in those rows. */
export function maskRows(matrix: tf.Tensor, weights: tf.Tensor, filler: number): tf.Tensor {
  const value = (currentWebGpuBackend() ? maskOnDevice : maskOnHost)(matrix, weights, filler);
  return withGradients(value, { matrix, weights: stopGradient(weights) }, (upstream, { weights }) => ({
    matrix: () => maskRows(upstream, weights, 0),
  }));
}
