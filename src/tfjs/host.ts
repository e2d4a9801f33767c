// Runs a kernel on the CPU, for every back end but WebGPU.
import * as tf from '@tensorflow/tfjs-core';
import { evaluateSync, type InvalidRowError, klDivergenceSync, type NumberArray, type OutputName } from '../index.js';
import { type Inputs, type KernelName, outputShapes, outputsOf, partsOf } from './kernels.js';

/** Logits that have diverged give NaN, as under any other loss. */
const OPTIONS = { onInvalid: 'nan' } as const;

function checkTargets(x: NumberArray, parts: number): void {
  try {
    evaluateSync({ parts, eta: new Float64Array(parts), x }, ['logLikelihood']);
  } catch (cause) {
    const { row, part, problem } = cause as InvalidRowError;
    throw new RangeError(`Row ${row} of yTrue${part === undefined ? '' : `, part ${part},`} ${problem}.`, { cause });
  }
}

function evaluate(kernel: KernelName, inputs: Inputs): Record<string, Float32Array> {
  const parts = partsOf(inputs.eta);
  const eta = inputs.eta.dataSync();
  const [x, vector, q] = [inputs.x, inputs.vector, inputs.q].map((tensor) => tensor?.dataSync());
  if (q) return { klDivergence: new Float32Array(klDivergenceSync({ parts, eta }, { parts, eta: q }, OPTIONS)) };
  const results = evaluateSync({ parts, eta, x, vector }, outputsOf(kernel) as OutputName[], {
    ...OPTIONS,
    precision: 'float32',
  });
  if (x && results.logLikelihood.includes(NaN)) checkTargets(x, parts);
  return results;
}

export function runOnHost(kernel: KernelName, inputs: Inputs): tf.Tensor[] {
  const results = evaluate(kernel, inputs);
  return outputShapes(kernel, inputs).map(([name, shape]) => tf.tensor(results[name], shape));
}
