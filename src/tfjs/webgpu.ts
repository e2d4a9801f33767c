import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';
import { type Kernel, prepareSync } from '../index.js';

const OUTPUTS = ['logLikelihood', 'logLikelihoodGradient'] as const;

type LossKernel = Kernel<(typeof OUTPUTS)[number], 'eta'>;

/** For as long as TensorFlow.js keeps the device. */
const kept = new WeakMap<GPUDevice, Map<number, LossKernel>>();

function kernelFor(device: GPUDevice, parts: number): LossKernel {
  const kernels = kept.get(device) ?? new Map<number, LossKernel>();
  const kernel = kernels.get(parts) ?? prepareSync(device, { parts, parameter: 'eta', outputs: OUTPUTS });
  kept.set(device, kernels.set(parts, kernel));
  return kernel;
}

/** The log-likelihood and its gradient. Call it inside a tidy, which frees the inputs' copies. */
export function evaluateOnDevice(shares: tf.Tensor, eta: tf.Tensor, parts: number): tf.Tensor[] {
  const backend = tf.backend() as WebGPUBackend;
  const { device } = backend;
  const kernel = kernelFor(device, parts);
  const [x, logits] = [shares, eta].map((tensor) => {
    backend.uploadToGPU(tensor.dataId);
    return tensor.dataToGPU().buffer as GPUBuffer;
  });
  const rows = eta.size / parts;
  const outputs = [rows, eta.size].map((values) =>
    device.createBuffer({
      size: values * Float32Array.BYTES_PER_ELEMENT,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    }),
  );
  const encoder = device.createCommandEncoder();
  kernel.encode(encoder, { rows, eta: logits, x, logLikelihood: outputs[0], logLikelihoodGradient: outputs[1] });
  device.queue.submit([encoder.finish()]);
  // TensorFlow.js copies each on the device, into a buffer that it then owns.
  const tensors = [eta.shape.slice(0, -1), eta.shape].map((shape, i) =>
    tf.tensor({ buffer: outputs[i] }, shape, 'float32'),
  );
  for (const buffer of outputs) buffer.destroy();
  return tensors;
}
