// What a user does with the functions, on whichever back end is current. Arguments and results are plain data.
import * as tf from '@tensorflow/tfjs';
import { ccEntropy, ccKlDivergence, ccLoss, ccMean } from '../../dist/tfjs/index.js';

export const FUNCTIONS = {
  ccLoss: ({ yTrue, logits, weights }) => ccLoss(yTrue, logits, { weights }),
  ccMean: ({ logits }) => ccMean(logits),
  ccEntropy: ({ logits }) => ccEntropy(logits),
  ccKlDivergence: ({ p, q }) => ccKlDivergence(p, q),
};

/** Ways to come by a tensor, other than from its values. */
const ORIGINS = {
  values: (tensor) => tensor,
  toFloat: (tensor) => tensor.toFloat(),
  oneHot: (tensor) => tf.oneHot(tensor.argMax(-1), tensor.shape.at(-1)).reshape(tensor.shape),
  oneHotToFloat: (tensor) => ORIGINS.oneHot(tensor).toFloat(),
  comparison: (tensor) => tensor.greater(0),
  // On WebGPU, the result of work that is not yet submitted.
  computed: (tensor) => tensor.neg().neg(),
};

export function tensorsOf(inputs) {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, { values, shape, dtype, origin = 'values' }]) => [
      name,
      ORIGINS[origin](tf.tensor(values, shape, dtype)),
    ]),
  );
}

/** Each step turns a function into the gradient, in the input `of`, of its dot product with `along`. */
export function differentiated(name, steps) {
  return steps.reduce(
    (before, { of, along }) =>
      (tensors) =>
        tf.grad((input) => {
          const result = before({ ...tensors, [of]: input });
          return result.mul(tf.tensor(along, result.shape)).sum();
        })(tensors[of]),
    FUNCTIONS[name],
  );
}

/** Also counts the tensors that are left behind, with no tidy around the call. */
export async function evaluate(name, inputs, steps = []) {
  const tensors = tf.tidy(() => tensorsOf(inputs));
  const before = tf.memory().numTensors;
  const result = differentiated(name, steps)(tensors);
  const leaked = tf.memory().numTensors - before - 1;
  const values = await result.data();
  tf.dispose([tensors, result]);
  return { values, shape: result.shape, leaked };
}

function constantModel(parts, rate) {
  const model = tf.sequential({
    layers: [tf.layers.dense({ units: parts, inputShape: [1], kernelInitializer: 'zeros' })],
  });
  model.compile({ optimizer: tf.train.adam(rate), loss: ccLoss });
  return model;
}

async function train(model, targets, epochs) {
  await model.fit(tf.zeros([targets.length, 1]), tf.tensor(targets), { epochs, shuffle: false, verbose: 0 });
  return ccMean(model.predict(tf.zeros([1, 1]))).data();
}

export function meanAfterTraining(targets, epochs) {
  return train(constantModel(targets[0].length, 0.5), targets, epochs);
}

/** Trains, saves, loads and trains as long again, by the steps in the docs. */
export async function meanAfterResuming(targets, epochs) {
  const model = constantModel(targets[0].length, 0.5);
  await train(model, targets, epochs);
  let saved;
  const keep = tf.io.withSaveHandler(async (artifacts) => {
    saved = artifacts;
  });
  await model.save(keep, { includeOptimizer: true });
  const loaded = await tf.loadLayersModel(tf.io.fromMemory(saved));
  loaded.compile({ optimizer: loaded.optimizer, loss: ccLoss });
  return train(loaded, targets, epochs);
}
