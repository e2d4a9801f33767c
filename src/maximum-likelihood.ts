// The one distribution under which a data set is most likely: that whose mean is the mean of the data.
import { checkOptions, inverseJob } from './batch/calls.js';
import { checkParts } from './batch/checks.js';
import { SHARES, WEIGHTS } from './batch/fields.js';
import { jobOf, optionalInput } from './batch/job.js';
import type { CallOptions, CloseOption, DataSet, Fit, FloatArray } from './batch/types.js';
import { INVERSE } from './engine/operations.js';
import type { Engine } from './engine/types.js';
import { workingsOf } from './engine/workings.js';
import type { GpuContext } from './gpu/context.js';
import type { Recording } from './gpu/kernel.js';
import type { Signature } from './gpu/operation.js';
import { recordRows } from './gpu/record-rows.js';
import { compileRowPrograms } from './gpu/row-programs.js';
import type { FitArguments, KernelOf } from './gpu/types.js';
import { checkFlag, checkKeys } from './util/checks.js';

/** Weights that sum to 1, unless one would be too small to keep its digits. */
function lambdaOf(eta: FloatArray): FloatArray | undefined {
  const smallest = eta.BYTES_PER_ELEMENT === 4 ? 2 ** -126 : 2 ** -1022;
  const sum = Array.from(eta, Math.exp).reduce((a, b) => a + b);
  const lambda = eta.map((logit) => Math.exp(logit) / sum);
  return lambda.some((weight, i) => weight < smallest && eta[i] > -Infinity) ? undefined : lambda;
}

/** The maximum-likelihood parameters of a data set. */
export async function maximumLikelihood<Values extends FloatArray>(
  engine: Engine<Values>,
  data: DataSet,
  options: CallOptions & CloseOption = {},
): Promise<Fit<Values>> {
  const { scheduler } = workingsOf(engine);
  checkKeys('the data', data, ['parts', 'x', 'weights']);
  checkOptions(options, 'close');
  const parts = checkParts(data.parts);
  const inputs = {
    x: { field: 'x', rule: SHARES, values: data.x },
    weights: optionalInput('weights', WEIGHTS, data.weights),
  };
  const job = jobOf(parts, inputs, ['totalShares'], options);
  const mean = (await scheduler.run(job, { ...INVERSE, cost: 1 }, options, Float64Array)).totalShares as FloatArray;
  if (mean.every((total) => total === 0))
    throw new RangeError('The data need at least one row of x with a weight above 0.');
  const { signal, onInvalid } = options;
  const eta = await scheduler.runOne(inverseJob({ parts, mean }, { close: true, onInvalid }), INVERSE, { signal });
  return { eta, lambda: lambdaOf(eta) } as Fit<Values>;
}

/** A kernel that writes the maximum-likelihood logits of `x` to `eta`, as one row. */
export async function prepareMaximumLikelihood(
  engine: Engine<FloatArray>,
  options: { parts: number } & CloseOption,
): Promise<KernelOf<FitArguments>> {
  checkKeys('the options', options, ['parts', 'close']);
  const parts = checkParts(options.parts);
  const close = checkFlag('close', options.close);
  const signature: Signature = {
    parts,
    parameter: undefined,
    inputs: ['x'],
    outputs: ['totalShares'],
    close,
    allPairs: false,
    narrowed: false,
  };
  const compileRecording = async (context: GpuContext): Promise<Recording> => {
    const inverse = await compileRowPrograms(context, INVERSE, { ...signature, outputs: ['etaFromMean'], close: true });
    return (recorder, programs, spans, extent) => {
      const totalShares = recorder.scratch('totalShares', 1, parts);
      recordRows(recorder, programs, { ...spans, totalShares }, extent);
      recordRows(recorder, inverse, { x: totalShares, etaFromMean: spans.totalShares }, { rows: 1, fanOut: 1 });
    };
  };
  return workingsOf(engine).prepare({ operation: INVERSE, signature, names: { totalShares: 'eta' }, compileRecording });
}
