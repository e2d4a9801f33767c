// The functions in float64, and their derivatives by central differences of their values alone.
import { evaluateSync, klDivergenceSync } from '../../dist/index.js';

const STEP = 2e-4;

const batchOf = ({ values, shape }) => ({ parts: shape.at(-1), eta: values });

const REFERENCES = {
  ccLoss: ({ yTrue, logits, weights }) =>
    evaluateSync({ ...batchOf(logits), x: yTrue.values }, ['logLikelihood']).logLikelihood.map(
      (value, row) => -value * (weights?.values[row % weights.values.length] ?? 1),
    ),
  ccMean: ({ logits }) => evaluateSync(batchOf(logits), ['mean']).mean,
  ccEntropy: ({ logits }) => evaluateSync(batchOf(logits), ['entropy']).entropy,
  ccKlDivergence: ({ p, q }) => klDivergenceSync(batchOf(p), batchOf(q)),
};

function gradientOf(before, { of, along }) {
  return (inputs) => {
    const movedBy = (step, at) => {
      const values = Float64Array.from(inputs[of].values);
      values[at] += step;
      return before({ ...inputs, [of]: { ...inputs[of], values } }).reduce(
        (sum, value, i) => sum + value * along[i],
        0,
      );
    };
    return Float64Array.from(inputs[of].values, (_, at) => (movedBy(STEP, at) - movedBy(-STEP, at)) / (2 * STEP));
  };
}

/** The twin of `evaluate` in scenarios.ts. */
export function reference(name, inputs, steps = []) {
  return steps.reduce(gradientOf, REFERENCES[name])(inputs);
}
