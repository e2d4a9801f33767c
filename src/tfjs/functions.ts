// The functions that users call. They check their arguments, and take tensors of any rank with the parts last.
import * as tf from '@tensorflow/tfjs-core';
import { checkInteger, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { kernelsOn } from './device-kernels.js';
import { partsOf } from './kernels.js';
import { maskRows } from './mask.js';
import { entropy, klDivergence, logLikelihood, mean } from './operations.js';
import { currentWebGpuBackend } from './webgpu.js';

export interface LossOptions {
  /** Multiplies each row's loss, and is broadcast to the loss's shape. A row of weight 0 is ignored, whatever it holds. */
  weights?: tf.Tensor | undefined;
}

function checkTensors(caller: string, tensors: Record<string, unknown>): void {
  for (const [name, tensor] of Object.entries(tensors)) {
    if (!(tensor instanceof tf.Tensor))
      throw new TypeError(`${caller} needs a tensor for ${name}; got ${show(tensor)}.`);
    if (tensor.dtype === 'string' || tensor.dtype === 'complex64') {
      throw new TypeError(`${caller} needs real numbers in ${name}; got a ${tensor.dtype} tensor.`);
    }
  }
}

function checkLogits(caller: string, logits: tf.Tensor): void {
  checkTensors(caller, { logits });
  if (partsOf(logits) < 2) {
    throw new RangeError(`${caller} needs logits with at least 2 parts last; got [${logits.shape}].`);
  }
}

/** Undefined if the shapes do not broadcast. */
function commonShape(a: number[], b: number[]): number[] | undefined {
  try {
    return tf.broadcast_util.assertAndGetBroadcastShape(a, b);
  } catch {
    return undefined;
  }
}

function rowsShapeOf(shape: number[]): number[] {
  return shape.slice(0, -1);
}

/** A float32 matrix with a row for each index but the last, after broadcasting to `shape`. */
function asMatrix(tensor: tf.Tensor, shape: number[] = tensor.shape): tf.Tensor {
  const floats = tensor.dtype === 'float32' ? tensor : tf.cast(tensor, 'float32');
  // The gradient of tf.broadcastTo takes an operation for each copy, and that of a sum takes one in all.
  const whole = tf.util.arraysEqual(tensor.shape, shape) ? floats : tf.add(floats, tf.fill(shape, 0));
  return tf.reshape(whole, [tf.util.sizeFromShape(rowsShapeOf(shape)), shape.at(-1) as number]);
}

/** The weights as a column. They may come with a last axis of 1, as a mask of an image often does. */
function weightsFor(logits: tf.Tensor, weights: tf.Tensor): tf.Tensor {
  checkTensors('ccLoss', { weights });
  const shape = [...rowsShapeOf(logits.shape), 1];
  const given = weights.rank === logits.rank ? weights.shape : [...weights.shape, 1];
  if (!tf.util.arraysEqual(commonShape(given, shape) ?? [], shape)) {
    throw new RangeError(
      `ccLoss needs weights that broadcast to [${rowsShapeOf(shape)}], one for each row; got [${weights.shape}].`,
    );
  }
  return asMatrix(tf.reshape(weights, given), shape);
}

function lossOf(x: tf.Tensor, eta: tf.Tensor): tf.Tensor {
  return tf.neg(logLikelihood(x, eta));
}

/** Rows of weight 0 are first replaced by a valid row, so that what they held can neither throw nor give NaN. */
function weightedLossOf(x: tf.Tensor, eta: tf.Tensor, weights: tf.Tensor): tf.Tensor {
  const loss = lossOf(maskRows(x, weights, 1 / partsOf(x)), maskRows(eta, weights, 0));
  return maskRows(tf.mul(weights, loss), weights, 0);
}

/** Minus the log-likelihood of each composition in `yTrue` under its `logits`, along the last axis. */
export function ccLoss(yTrue: tf.Tensor, logits: tf.Tensor, options: LossOptions = {}): tf.Tensor {
  checkTensors('ccLoss', { yTrue, logits });
  if (options instanceof tf.Tensor) throw new TypeError('ccLoss takes its weights as { weights }; got a bare tensor.');
  checkKeys('the options of ccLoss', options, ['weights']);
  if (partsOf(logits) < 2 || !tf.util.arraysEqual(yTrue.shape, logits.shape)) {
    throw new RangeError(
      `ccLoss needs yTrue and logits of one shape, with at least 2 parts last; got [${yTrue.shape}] and [${logits.shape}].`,
    );
  }
  const { weights } = options;
  return tf.tidy(() => {
    const [x, eta] = [asMatrix(yTrue), asMatrix(logits)];
    const loss = weights === undefined ? lossOf(x, eta) : weightedLossOf(x, eta, weightsFor(logits, weights));
    return tf.reshape(loss, rowsShapeOf(logits.shape));
  });
}

/** The expected composition under each row of `logits`, along the last axis. This is a network's prediction. */
export function ccMean(logits: tf.Tensor): tf.Tensor {
  checkLogits('ccMean', logits);
  return tf.tidy(() => tf.reshape(mean(asMatrix(logits)), logits.shape));
}

/** The differential entropy of each row of `logits`, along the last axis. */
export function ccEntropy(logits: tf.Tensor): tf.Tensor {
  checkLogits('ccEntropy', logits);
  return tf.tidy(() => tf.reshape(entropy(asMatrix(logits)), rowsShapeOf(logits.shape)));
}

/** KL(p ‖ q) for two tensors of logits, along the last axis. The other axes are broadcast. */
export function ccKlDivergence(p: tf.Tensor, q: tf.Tensor): tf.Tensor {
  checkTensors('ccKlDivergence', { p, q });
  const shape = commonShape(p.shape, q.shape);
  if (!shape || partsOf(p) < 2 || partsOf(p) !== partsOf(q)) {
    throw new RangeError(
      `ccKlDivergence needs p and q that broadcast, with the same number of parts last, at least 2; got [${p.shape}] and [${q.shape}].`,
    );
  }
  return tf.tidy(() => tf.reshape(klDivergence(asMatrix(p, shape), asMatrix(q, shape)), rowsShapeOf(shape)));
}

/**
 * Checks against the CPU every kernel that these functions and their gradients use for so many parts, and rejects with a
 * `DriverError` if the GPU gets one wrong. On a back end other than WebGPU there is nothing to check.
 */
export async function ccCheckKernels(parts: number): Promise<void> {
  checkInteger('parts', parts, 2);
  await tf.ready();
  const backend = currentWebGpuBackend();
  if (backend) await kernelsOn(backend.device).check(parts);
}
