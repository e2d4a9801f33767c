// Gives a tensor gradients of our own. tf.customGrad would compute every input's gradient, whether or not it is wanted,
// so one that is missing could not throw without stopping the others. A registered kernel's gradients are lazy.
import * as tf from '@tensorflow/tfjs-core';

const KERNEL_NAME = 'ContinuousCategoricalResult';

/** The tensors that were given with the value may have been disposed by now, so use only the `saved` ones. */
type Gradients<Name extends string> = (
  upstream: tf.Tensor,
  saved: Record<Name, tf.Tensor>,
) => { [N in Name]?: () => tf.Tensor };

/** The value travels as an attribute, which hides from the tape how it was computed. */
interface Attributes {
  value: tf.Tensor;
  names: string[];
  gradients: Gradients<string>;
}

function backpropagate(upstream: tf.Tensor, saved: tf.Tensor[], { names, gradients }: Attributes): object {
  const byName = gradients(upstream, Object.fromEntries(names.map((name, i) => [name, saved[i]])));
  return names.map((name) => byName[name]);
}

/** Done on use, because a back end may be added at any time, and importing this package has no side effects. */
function register(backendName: string): void {
  if (!tf.getGradient(KERNEL_NAME)) {
    tf.registerGradient({ kernelName: KERNEL_NAME, saveAllInputs: true, gradFunc: backpropagate as never });
  }
  if (!tf.getKernel(KERNEL_NAME, backendName)) {
    const kernelFunc: tf.KernelFunc = ({ attrs }) => tf.clone((attrs as unknown as Attributes).value);
    tf.registerKernel({ kernelName: KERNEL_NAME, backendName, kernelFunc });
  }
}

/** `value`, as a function of `inputs` alone. Gradients that are built from differentiable functions have gradients too. */
export function withGradients<Name extends string>(
  value: tf.Tensor,
  inputs: Record<Name, tf.Tensor>,
  gradients: Gradients<Name>,
): tf.Tensor {
  register(tf.getBackend());
  const attributes: Attributes = { value, names: Object.keys(inputs), gradients };
  // runKernel is declared with a map of inputs, but needs an array to save them all.
  return tf.engine().runKernel<tf.Tensor>(KERNEL_NAME, Object.values(inputs) as never, attributes as never);
}

/** No gradient flows through the result. Comparisons need this, as most have none and would throw. */
export function stopGradient(value: tf.Tensor): tf.Tensor {
  return withGradients(value, {}, () => ({}));
}
