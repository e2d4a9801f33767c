// A loss must return at once, so this compiles without waiting, which an engine never does.
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';
import { checkParts } from '../batch/checks.js';
import { GpuContext } from '../gpu/context.js';
import { policyFor } from '../gpu/device-keeper.js';
import { WORD_BYTES } from '../gpu/flags.js';
import { kernelOf, type PreparedKernel } from '../gpu/kernel.js';
import type { Signature } from '../gpu/operation.js';
import { describeProgram } from '../gpu/programs.js';
import { STORAGE_USAGE } from '../gpu/round-trip.js';
import { variantOf } from '../gpu/row-programs.js';
import { evaluateShader } from '../gpu/shaders.js';
import { tilingFor } from '../gpu/tiling.js';

const OUTPUTS = ['logLikelihood', 'logLikelihoodGradient'];

/** What is kept on a device, for as long as TensorFlow.js keeps that. */
const kept = new WeakMap<GPUDevice, { context: GpuContext; kernels: Map<number, PreparedKernel> }>();

function compile(context: GpuContext, parts: number): PreparedKernel {
  const { device, policy } = context;
  const signature: Signature = {
    parts,
    parameter: 'eta',
    inputs: ['parameters', 'x'],
    outputs: OUTPUTS,
    close: false,
    allPairs: false,
    narrowed: false,
  };
  const tiling = tilingFor(checkParts(parts), policy);
  const [layouts, descriptor] = describeProgram(
    device,
    evaluateShader,
    variantOf({}, signature, tiling, evaluateShader, OUTPUTS),
  );
  const own = [{ program: { ...layouts, pipeline: device.createComputePipeline(descriptor) }, layers: 1 }];
  return kernelOf(
    context,
    {},
    { signature, tiling, summaryWords: 0, own, summarise: undefined, broadcast: undefined, sums: undefined },
  );
}

function kernelFor(device: GPUDevice, parts: number): PreparedKernel {
  const entry = kept.get(device) ?? {
    context: new GpuContext(device, policyFor(device)),
    kernels: new Map<number, PreparedKernel>(),
  };
  const kernel = entry.kernels.get(parts) ?? compile(entry.context, parts);
  kept.set(device, entry);
  entry.kernels.set(parts, kernel);
  return kernel;
}

/** The log-likelihood and its gradient. Call it inside a tidy, which frees the inputs' copies. */
export function evaluateOnDevice(shares: tf.Tensor, eta: tf.Tensor, parts: number): tf.Tensor[] {
  const backend = tf.backend() as WebGPUBackend;
  const { device } = backend;
  const kernel = kernelFor(device, parts);
  const [x, parameters] = [shares, eta].map((tensor) => {
    backend.uploadToGPU(tensor.dataId);
    return tensor.dataToGPU().buffer;
  });
  const rows = eta.size / parts;
  const outputs = [rows, eta.size].map((values) =>
    device.createBuffer({ size: values * WORD_BYTES, usage: STORAGE_USAGE }),
  );
  const encoder = device.createCommandEncoder();
  kernel.encode(encoder, { rows, parameters, x, logLikelihood: outputs[0], logLikelihoodGradient: outputs[1] });
  device.queue.submit([encoder.finish()]);
  // TensorFlow.js copies each on the device, into a buffer that it then owns.
  const tensors = [eta.shape.slice(0, -1), eta.shape].map((shape, i) =>
    tf.tensor({ buffer: outputs[i] }, shape, 'float32'),
  );
  for (const buffer of outputs) buffer.destroy();
  return tensors;
}
