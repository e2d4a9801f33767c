// Three ways to learn compositions from a network's raw outputs.
import * as tf from '@tensorflow/tfjs';
import { ccLoss, ccMean } from 'continuous-categorical/tfjs';
import { gammaln } from 'jstat';
import { digamma } from './digamma.js';

export interface Family {
  /** One value a row. */
  loss(yTrue: tf.Tensor, outputs: tf.Tensor): tf.Tensor;
  mean(outputs: tf.Tensor): ArrayLike<number>;
}

/** What a Dirichlet's zeros are raised by. */
const NUDGE = 1e-3;

function mapped(tensor: tf.Tensor, map: (value: number) => number): tf.Tensor {
  return tf.tensor(Float32Array.from(tensor.dataSync(), map), tensor.shape);
}

/** TensorFlow.js has no log-gamma. */
const logGamma = tf.customGrad((input, save) => {
  (save as tf.GradSaveFunc)([input as tf.Tensor]);
  return {
    value: mapped(input as tf.Tensor, gammaln),
    gradFunc: (upstream: tf.Tensor, [saved]: tf.Tensor[]) => upstream.mul(mapped(saved, digamma)),
  };
});

const softmaxMean: Family['mean'] = (outputs) => tf.softmax(outputs).dataSync();

export const CC: Family = {
  loss: ccLoss,
  mean: (outputs) => ccMean(outputs).dataSync(),
};

/** The outputs are the logs of its concentrations. Its density is 0 or infinite at a zero, so rows are nudged and closed again. */
export const DIRICHLET: Family = {
  loss(yTrue, outputs) {
    const nudged = yTrue.maximum(NUDGE);
    const logShares = nudged.div(nudged.sum(1, true)).log();
    const alpha = outputs.exp();
    return logGamma(alpha)
      .sub(alpha.sub(1).mul(logShares))
      .sum(1)
      .sub(logGamma(alpha.sum(1)));
  },
  mean: softmaxMean,
};

export const CROSS_ENTROPY: Family = {
  loss: (yTrue, outputs) => yTrue.mul(tf.logSoftmax(outputs)).sum(1).neg(),
  mean: softmaxMean,
};
