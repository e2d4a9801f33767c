// The one distribution under which a data set is most likely: that whose mean is the mean of the data.
import { checkParts } from '../batch/checks.js';
import { floatsOf } from '../batch/chunk.js';
import { inputsFrom, jobOf } from '../batch/job.js';
import { SMALLEST_MEAN } from '../batch/limits.js';
import { signatureOf } from '../batch/signature.js';
import type { CallOptions, CloseOption, FloatArray, NumberArray, ResultArray } from '../batch/types.js';
import { checkLayout, withLayouts } from '../gpu/slots.js';
import type { KernelOf, LayoutsOption, RowArguments } from '../gpu/types.js';
import { INVERSE, inverseJob } from '../operations/inverse.js';
import { TOTAL_SHARES } from '../operations/total-shares.js';
import { checkKeys } from '../util/checks.js';
import { referenceFor } from './evaluate-sync.js';
import { internalsOf, runOne } from './internals.js';
import type { Engine } from './types.js';

export interface DataSet {
  parts: number;
  /** Compositions: K non-negative shares a row. */
  x: NumberArray;
  /** One non-negative weight a row. */
  weights?: NumberArray | undefined;
}

export interface Fit<Values extends FloatArray> {
  /** The largest is 0. A part that is 0 in every row is absent. */
  eta: ResultArray<Values>;
  /** They sum to 1. Undefined if one is too small for the array's type, and would read as an absent part. */
  lambda: ResultArray<Values> | undefined;
}

export type FitArguments = RowArguments<'x' | 'eta', 'weights'>;

/** Weights whose largest is within this factor of 1 add up without overflow or underflow. */
const WEIGHT_RANGE = 1e100;

/** Weights that sum to 1, unless one would be too small to keep its digits. */
function lambdaOf(eta: FloatArray): FloatArray | undefined {
  const smallest = eta.BYTES_PER_ELEMENT === 4 ? 2 ** -126 : 2 ** -1022;
  const sum = Array.from(eta, Math.exp).reduce((a, b) => a + b);
  const lambda = eta.map((logit) => Math.exp(logit) / sum);
  return lambda.some((weight, i) => weight < smallest && eta[i] > -Infinity) ? undefined : lambda;
}

/** The same weights up to a factor, which the fit does not notice. Invalid ones stay as they are, for the error. */
function moderateWeights(weights: NumberArray): NumberArray {
  const values = floatsOf(weights);
  let largest = 0;
  for (const weight of values) {
    if (!(weight >= 0 && weight < Infinity)) return weights;
    largest = Math.max(largest, weight);
  }
  if (largest === 0 || (largest < WEIGHT_RANGE && largest > 1 / WEIGHT_RANGE)) return weights;
  return values.map((weight) => weight && (weight / largest || Number.MIN_VALUE));
}

/** A part that is present, however faintly, gets at least the smallest mean that valid logits can give. */
function meanOf(totals: FloatArray): FloatArray {
  const sum = (totals as Float64Array).reduce((a, b) => a + b);
  if (sum === 0) throw new RangeError('The data need at least one row of x with a weight above 0.');
  return totals.map((total) => (total === 0 ? 0 : Math.max(total / sum, 1.0001 * SMALLEST_MEAN)));
}

/** The maximum-likelihood parameters of a data set. */
export async function maximumLikelihood<Values extends FloatArray>(
  engine: Engine<Values>,
  data: DataSet,
  options: CallOptions & CloseOption = {},
): Promise<Fit<Values>> {
  const internals = internalsOf(engine);
  const { description } = TOTAL_SHARES;
  checkKeys('the data', data, ['parts', 'x', 'weights']);
  checkKeys('the options', options, ['onInvalid', 'signal', 'onProgress', 'close']);
  const parts = checkParts(data.parts);
  const job = jobOf(description, { parts }, inputsFrom(data, description), [description.outputs[0]], options);
  if (job.inputs.weights) job.inputs.weights.values = moderateWeights(job.inputs.weights.values);
  const { totalShares } = await internals.run(job, TOTAL_SHARES, options, Float64Array);
  const { signal, onInvalid } = options;
  const inverse = inverseJob({ parts, mean: meanOf(totalShares as FloatArray) }, { close: true, onInvalid });
  const eta = await runOne(internals, inverse, INVERSE, { signal });
  return { eta, lambda: lambdaOf(eta) } as Fit<Values>;
}

/** A kernel that writes the maximum-likelihood logits of `x` to `eta`, as one row. */
export async function prepareMaximumLikelihood(
  engine: Engine<FloatArray>,
  options: { parts: number } & CloseOption & LayoutsOption<'x' | 'weights' | 'eta'>,
): Promise<KernelOf<FitArguments>> {
  checkKeys('the options', options, ['parts', 'close', 'layouts']);
  checkKeys('layouts', options.layouts ?? {}, ['x', 'weights', 'eta']);
  const shape = { parts: checkParts(options.parts) };
  const { eta = {}, ...layouts } = options.layouts ?? {};
  const totals = signatureOf(TOTAL_SHARES.description, shape, [TOTAL_SHARES.description.outputs[0]], options);
  const inverse = signatureOf(INVERSE.description, shape, INVERSE.description.outputs, { close: true });
  return internalsOf(engine).prepare({
    operation: TOTAL_SHARES.gpu,
    signature: withLayouts(totals, layouts),
    reference: referenceFor(TOTAL_SHARES),
    finish: {
      operation: { ...INVERSE.gpu, constants: () => ({ RAISES_TINY_MEANS: true }) },
      signature: { ...inverse, layouts: { etaFromMean: checkLayout('eta', eta) } },
      reference: referenceFor(INVERSE),
      name: 'eta',
    },
  });
}
