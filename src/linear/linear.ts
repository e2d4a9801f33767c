// Evaluation with a linear map from predictors to logits fused in.
import { checkOptions } from '../batch/calls.js';
import { checkParts } from '../batch/checks.js';
import { floatsOf } from '../batch/chunk.js';
import { type FieldRule, SHARES } from '../batch/fields.js';
import { type ByRole, type Job, jobOf, optionalInput } from '../batch/job.js';
import { checkOutputs, needsX } from '../batch/outputs.js';
import type { EvaluateOptions, FloatArray, NumberArray, Results } from '../batch/types.js';
import { isLinearValue, LinearEvaluator } from '../cpu/linear.js';
import type { Operation } from '../engine/operations.js';
import type { Engine } from '../engine/types.js';
import { workingsOf } from '../engine/workings.js';
import { narrowShares } from '../gpu/narrow.js';
import type { Narrowing, Signature } from '../gpu/operation.js';
import { linearShader } from '../gpu/shaders.js';
import type { Constants } from '../gpu/specialise.js';
import type { KernelOf } from '../gpu/types.js';
import { checkFlag, checkInteger, checkKeys } from '../util/checks.js';
import { linearMap } from '../util/linear-map.js';
import type { LinearArguments, LinearBatch, LinearKernelOptions, LinearOutput } from './types.js';

const OUTPUTS = ['logLikelihood', 'entropy', 'mean', 'variance'];
const MAX_COEFFICIENTS = 2 ** 20;
/** So many fit the registers of the one thread that has their row. */
const MAX_KEPT_LOGITS = 32;
const FACTOR: FieldRule = { accepts: isLinearValue, expected: 'a number from -5e29 to 5e29' };

function narrow(job: Job): Narrowing {
  return {
    signature: { close: false },
    stage: ({ inputs: { parameters, q, x } }) => ({
      inputs: {
        parameters: new Float32Array(parameters as FloatArray),
        q: new Float32Array(q as FloatArray),
        x: x && narrowShares(job, x),
      },
    }),
  };
}

function operationFor(terms: number): Operation {
  const constants = ({ parts }: Signature): Constants => ({
    TERMS: terms,
    FEW_TERMS: terms <= 2,
    KEPT: parts <= MAX_KEPT_LOGITS ? parts : 1,
  });
  return { Evaluator: LinearEvaluator, shader: linearShader, constants, narrow, cost: Math.ceil(terms / 32) };
}

function widthsOf(terms: unknown, parts: number): ByRole<number> {
  const checked = checkInteger('terms, the rows of coefficients,', terms, 1, Math.floor(MAX_COEFFICIENTS / parts));
  return { parameters: checked, q: checked * parts };
}

function predictorRule(coefficients: NumberArray, parts: number): FieldRule {
  const faultOf: FieldRule['faultOf'] = (row) => {
    const [matrix, logits] = [floatsOf(coefficients), new Float64Array(parts)];
    linearMap(row, 0, matrix, parts, logits, 0);
    // A little tighter than the back ends, which round differently.
    const value = logits.find((logit) => !isLinearValue(1.001 * logit));
    if (value === undefined || !matrix.every(isLinearValue)) return undefined;
    return { value, problem: `gives the logit ${value}; expected ${FACTOR.expected}`, remedy: 'Correct it' };
  };
  return { ...FACTOR, faultOf };
}

/** `engine.evaluate` on the logits predictors × coefficients, which the GPU forms in float32. */
export async function evaluateLinear<const Name extends LinearOutput, Values extends FloatArray>(
  engine: Engine<Values>,
  batch: LinearBatch,
  requested: readonly Name[],
  options: Omit<EvaluateOptions<NoInfer<Name>, Values>, 'allPairs'> = {},
): Promise<Results<Name, Values>> {
  checkKeys('the batch', batch, ['parts', 'coefficients', 'predictors', 'x']);
  checkOptions(options, 'into', 'close');
  const parts = checkParts(batch.parts);
  const outputs = checkOutputs(requested, OUTPUTS);
  const terms = batch.coefficients?.length / parts;
  const inputs = {
    parameters: {
      field: 'predictors',
      rule: predictorRule(batch.coefficients, parts),
      values: batch.predictors,
      parameter: 'eta',
    },
    q: { field: 'coefficients', rule: FACTOR, values: batch.coefficients, parameter: 'eta' },
    x: optionalInput('x', SHARES, batch.x),
  };
  if (!inputs.x && outputs.some(needsX)) throw new TypeError('logLikelihood needs x, and the batch has none.');
  const job = jobOf(parts, inputs, outputs, options, widthsOf(terms, parts));
  return workingsOf(engine).scheduler.run(job, operationFor(terms), options) as Promise<Results<Name, Values>>;
}

/** The kernel for `evaluateLinear`. */
export async function prepareLinear<const Name extends LinearOutput>(
  engine: Engine<FloatArray>,
  options: LinearKernelOptions<Name>,
): Promise<KernelOf<LinearArguments<Name>>> {
  checkKeys('the options', options, ['parts', 'terms', 'outputs', 'close']);
  const parts = checkParts(options.parts);
  const outputs = checkOutputs(options.outputs, OUTPUTS);
  const signature: Signature = {
    parts,
    widths: widthsOf(options.terms, parts),
    parameter: 'eta',
    inputs: outputs.some(needsX) ? ['parameters', 'q', 'x'] : ['parameters', 'q'],
    outputs,
    close: checkFlag('close', options.close),
    allPairs: false,
    narrowed: false,
  };
  const names = { parameters: 'predictors', q: 'coefficients' };
  const kernel = await workingsOf(engine).prepare({ operation: operationFor(options.terms), signature, names });
  return {
    encode(target, buffers) {
      const given = buffers?.coefficients;
      const placement = given && 'buffer' in given ? given : { buffer: given };
      kernel.encode(target, { ...buffers, coefficients: { ...placement, stride: 0 } });
    },
  };
}
