// The closed form of closed-form.ts under TensorFlow.js, with the gradient by hand.
import * as tf from '@tensorflow/tfjs';
import type { ClosedForm } from './closed-form.js';
import { useTfjsBackend } from './tfjs.js';

function valueAndGradient(eta: tf.Tensor2D): tf.Tensor[] {
  const differences = eta.expandDims(2).sub(eta.expandDims(1)).add(tf.eye(eta.shape[1]));
  const t = eta.exp().div(differences.prod(2));
  const normalizer = t.sum(1, true);
  // The sum takes in i = k, which is 2 t_k.
  const slopes = t.mul(3).sub(t.expandDims(2).add(t.expandDims(1)).div(differences).sum(2));
  return [normalizer.log(), slopes.div(normalizer)];
}

export function tfjsClosedForm(backend: string): ClosedForm {
  return async (eta, parts) => {
    await useTfjsBackend(backend);
    const tensors = tf.tidy(() => valueAndGradient(tf.tensor2d(eta, [eta.length / parts, parts])));
    const [value, gradient] = await Promise.all(tensors.map((tensor) => tensor.data()));
    tf.dispose(tensors);
    return { logNormalizer: value, logNormalizerGradient: gradient };
  };
}
