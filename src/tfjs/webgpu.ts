// Runs a kernel on the device of TensorFlow.js's WebGPU back end.
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';
import { kernelsOn } from './device-kernels.js';
import { type Inputs, type KernelName, outputShapes, partsOf } from './kernels.js';

type DeviceCopy = { tensorRef: tf.Tensor; buffer: GPUBuffer };

export function currentWebGpuBackend(): WebGPUBackend | undefined {
  return tf.getBackend() === 'webgpu' ? (tf.backend() as WebGPUBackend) : undefined;
}

/** Also submits the work that the back end has pending, so that ours comes after it. */
function copyOnDevice(backend: WebGPUBackend, tensor: tf.Tensor): DeviceCopy {
  backend.uploadToGPU(tensor.dataId);
  return tensor.dataToGPU() as DeviceCopy;
}

/**
 * A cast to float32 on this back end only relabels a tensor, whose buffer keeps its integers (see
 * tensorflow/tfjs#7899). The copy has the buffer's true type. The product can go once casts convert.
 */
function floatsOf(backend: WebGPUBackend, tensor: tf.Tensor): GPUBuffer {
  const { tensorRef, buffer } = copyOnDevice(backend, tensor);
  return tensorRef.dtype === 'float32' ? buffer : copyOnDevice(backend, tf.mul(tensor, 1)).buffer;
}

export function runOnDevice(backend: WebGPUBackend, kernel: KernelName, inputs: Inputs): tf.Tensor[] {
  return tf.tidy(() => {
    const buffers = Object.entries(inputs).map(([name, tensor]) => [name, floatsOf(backend, tensor)]);
    // A submit that fails runs nothing, so the outputs start as NaN, written by a submit of their own.
    const results = outputShapes(kernel, inputs).map(([name, shape]) => {
      const { tensorRef, buffer } = copyOnDevice(backend, tf.fill(shape, NaN, 'float32'));
      buffers.push([name, buffer]);
      return tensorRef;
    });
    const rows = inputs.eta.shape[0];
    kernelsOn(backend.device).submit(kernel, partsOf(inputs.eta), { rows, ...Object.fromEntries(buffers) });
    return results;
  });
}
