// The distribution's functions on matrices, each with its gradients. Σ is the covariance at eta.
import * as tf from '@tensorflow/tfjs-core';
import { stopGradient, withGradients } from './autodiff.js';
import { runOnHost } from './host.js';
import type { Inputs, KernelName } from './kernels.js';
import { currentWebGpuBackend, runOnDevice } from './webgpu.js';

/** In a valid row, only an absent part's logit is this far below the top one. */
const ABSENT_BELOW = -2e30;

function run(kernel: KernelName, inputs: Inputs): tf.Tensor[] {
  const backend = inputs.eta.size > 0 && currentWebGpuBackend();
  return backend ? runOnDevice(backend, kernel, inputs) : runOnHost(kernel, inputs);
}

/**
 * The logits less the top one, with 0 for absent parts, and which parts are present. The formulas that use these ignore
 * a row's offset, which would only cost them digits.
 */
function belowTop(eta: tf.Tensor): { logits: tf.Tensor; present: tf.Tensor } {
  const logits = tf.sub(eta, stopGradient(tf.max(eta, 1, true)));
  const present = stopGradient(tf.greater(logits, ABSENT_BELOW));
  return { logits: tf.where(present, logits, tf.fill(eta.shape, 0)), present };
}

/** Turns a gradient in x / sum(x), which is what the kernels score, into a gradient in x. */
function throughClosure(gradient: tf.Tensor, x: tf.Tensor): tf.Tensor {
  const total = tf.sum(x, 1, true);
  return tf.div(tf.sub(gradient, tf.div(tf.sum(tf.mul(gradient, x), 1, true), total)), total);
}

/** NaN in the rows whose value is not finite, for gradients whose formula would not notice an invalid row. */
function nanUnlessFinite(upstream: tf.Tensor, value: tf.Tensor): tf.Tensor {
  return tf.add(upstream, tf.mul(value, 0));
}

function needsThirdMoments(): never {
  throw new Error(
    'This derivative needs third moments of the continuous categorical, which are not implemented. In the logits, ccLoss has two derivatives, and ccMean, ccEntropy and the p of ccKlDivergence have one.',
  );
}

/** Σ vector */
function covarianceProduct(eta: tf.Tensor, vector: tf.Tensor): tf.Tensor {
  const [value] = run('covarianceProduct', { eta, vector });
  return withGradients(value, { eta, vector }, (upstream, { eta }) => ({
    eta: needsThirdMoments,
    vector: () => covarianceProduct(eta, upstream),
  }));
}

export function mean(eta: tf.Tensor): tf.Tensor {
  const [value] = run('mean', { eta });
  return withGradients(value, { eta }, (upstream, { eta }) => ({ eta: () => covarianceProduct(eta, upstream) }));
}

/** x / sum(x) − mean, whose value the likelihood's kernel has already given. */
function residual(value: tf.Tensor, x: tf.Tensor, eta: tf.Tensor): tf.Tensor {
  return withGradients(value, { x, eta }, (upstream, { x, eta }) => ({
    eta: () => tf.neg(covarianceProduct(eta, upstream)),
    x: () => ofPresentParts(throughClosure(upstream, x), belowTop(eta).present),
  }));
}

function ofPresentParts(gradient: tf.Tensor, present: tf.Tensor): tf.Tensor {
  return tf.mul(gradient, tf.cast(present, 'float32'));
}

export function logLikelihood(x: tf.Tensor, eta: tf.Tensor): tf.Tensor {
  const [value, gradient] = run('likelihood', { eta, x });
  return withGradients(value, { x, eta, value, gradient }, (upstream, { x, eta, value, gradient }) => ({
    eta: () => tf.mul(upstream, residual(gradient, x, eta)),
    x() {
      const { logits, present } = belowTop(eta);
      return tf.mul(nanUnlessFinite(upstream, value), ofPresentParts(throughClosure(logits, x), present));
    },
  }));
}

/** Its gradient is −Σ eta. */
export function entropy(eta: tf.Tensor): tf.Tensor {
  const [value] = run('entropy', { eta });
  return withGradients(value, { eta }, (upstream, { eta }) => ({
    eta: () => tf.mul(tf.neg(upstream), covarianceProduct(eta, belowTop(eta).logits)),
  }));
}

/** Its gradient in p is Σ (p − q), with p's covariance. In q it is the difference of the means. */
export function klDivergence(p: tf.Tensor, q: tf.Tensor): tf.Tensor {
  const [value] = run('klDivergence', { eta: p, q });
  return withGradients(value, { p, q, value }, (upstream, { p, q, value }) => ({
    p() {
      const difference = tf.sub(belowTop(p).logits, belowTop(q).logits);
      return tf.mul(nanUnlessFinite(upstream, value), covarianceProduct(p, difference));
    },
    q: () => tf.mul(nanUnlessFinite(upstream, value), tf.sub(mean(q), mean(p))),
  }));
}
