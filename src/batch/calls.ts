// The arguments of each of the engine's methods, checked and turned into a job.

import { checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { checkParts } from './checks.js';
import { checkDraws, DRAW_OPTIONS } from './draws.js';
import { MEAN, PARAMETER_RULES, SHARES, VECTOR, WEIGHTS } from './fields.js';
import { CALL_OPTIONS, type Input, type Job, jobOf, optionalInput, parametersOf } from './job.js';
import { checkCovarianceSize, checkOutputs, isTotal, needsX, OUTPUT_NAMES } from './outputs.js';
import type {
  Batch,
  CallOptions,
  CloseOption,
  Distributions,
  DrawOptions,
  EvaluateOptions,
  NumberArray,
  OutputName,
} from './types.js';

const BATCH_KEYS = ['parts', 'eta', 'lambda', 'x', 'weights', 'vector'];

export function checkOptions(options: object, ...more: string[]): void {
  checkKeys('the options', options, [...CALL_OPTIONS, ...more]);
}

/** Any batch will do, so that one serves several methods. Only its parameters are read. */
function distributionsOf(batch: Distributions, owner?: string): Input {
  checkKeys(owner ?? 'the batch', batch, BATCH_KEYS);
  return parametersOf(batch, PARAMETER_RULES, owner);
}

export function evaluateJob(batch: Batch, requested: readonly OutputName[], options: EvaluateOptions): Job {
  const parameters = distributionsOf(batch);
  checkOptions(options, 'into', 'close', 'allPairs');
  const parts = checkParts(batch.parts);
  const outputs = checkOutputs(requested, OUTPUT_NAMES);
  const x = optionalInput('x', SHARES, batch.x);
  const vector = optionalInput('vector', VECTOR, batch.vector);
  const weights = optionalInput('weights', WEIGHTS, batch.weights);
  const wantsX = options.allPairs ? 'allPairs' : outputs.find(needsX);
  if (wantsX && !x) throw new TypeError(`${wantsX} needs x, and the batch has none.`);
  if (outputs.includes('covarianceProduct') && !vector) {
    throw new TypeError('covarianceProduct needs vector, and the batch has none.');
  }
  if (weights && !outputs.some(isTotal)) {
    throw new TypeError('weights apply only to totalLogLikelihood and totalLogLikelihoodGradient; ask for one.');
  }
  const job = jobOf(parts, { parameters, x, vector, weights }, outputs, options);
  checkCovarianceSize(outputs, parts, job.rows * job.fanOut);
  job.sharesParameters = job.allPairs || (parameters.values.length === parts && job.rows > 1);
  return job;
}

export function divergenceJob(p: Distributions, q: Distributions, options: CallOptions): Job {
  const inputs = { parameters: distributionsOf(p, 'p'), q: distributionsOf(q, 'q') };
  checkOptions(options, 'into');
  const parts = checkParts(p.parts);
  if (q.parts !== parts) throw new RangeError(`q.parts must be ${parts}, like p.parts; got ${show(q.parts)}.`);
  return jobOf(parts, inputs, ['klDivergence'], options);
}

export function mgfJob(batch: Distributions, t: NumberArray, options: CallOptions): Job {
  const inputs = { parameters: distributionsOf(batch), vector: { field: 't', rule: VECTOR, values: t } };
  checkOptions(options, 'into');
  return jobOf(checkParts(batch.parts), inputs, ['logMgf'], options);
}

export function drawJob(parts: number, parameters: Input, options: CallOptions & DrawOptions): Job {
  checkOptions(options, 'into', ...DRAW_OPTIONS);
  const job = jobOf(parts, { parameters }, ['sample'], options);
  const draws = checkDraws(options, job.rows);
  return { ...job, rows: job.rows * draws.count, draws };
}

export function sampleJob(batch: Distributions, options: CallOptions & DrawOptions): Job {
  const parameters = distributionsOf(batch);
  return drawJob(checkParts(batch.parts), parameters, options);
}

export function inverseJob(batch: { parts: number; mean: NumberArray }, options: CallOptions & CloseOption): Job {
  checkKeys('the batch', batch, ['parts', 'mean']);
  checkOptions(options, 'into', 'close');
  return jobOf(
    checkParts(batch.parts),
    { x: { field: 'mean', rule: MEAN, values: batch.mean } },
    ['etaFromMean'],
    options,
  );
}
