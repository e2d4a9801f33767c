import shader from '../../shaders/evaluate.wgsl';
import summarise from '../../shaders/summarise.wgsl';
import type { Description, Output } from '../batch/description.js';
import { VECTOR } from '../batch/fields.js';
import { evaluateTwin } from '../cpu/twins.js';
import { OPTIONAL_X, PARAMETERS, ROW_WEIGHTS } from './inputs.js';
import { narrowEach } from './narrow.js';
import type { Operation } from './operation.js';

export const EVALUATION = {
  inputs: [PARAMETERS, OPTIONAL_X, { role: 'vector', forms: { vector: VECTOR }, optional: true }, ROW_WEIGHTS],
  outputs: [
    { name: 'logNormalizer', rank: 0, order: 0 },
    { name: 'logLikelihood', rank: 0, order: 0, needs: 'x' },
    { name: 'entropy', rank: 0, order: 1 },
    { name: 'mean', rank: 1, order: 1 },
    { name: 'mode', rank: 1, order: 0 },
    { name: 'logNormalizerGradient', rank: 1, order: 1 },
    { name: 'logLikelihoodGradient', rank: 1, order: 1, needs: 'x' },
    { name: 'variance', rank: 1, order: 2 },
    { name: 'standardDeviation', rank: 1, order: 2 },
    { name: 'covariance', rank: 2, order: 2 },
    { name: 'covarianceProduct', rank: 1, order: 2, needs: 'vector' },
    { name: 'totalLogLikelihood', rank: 0, order: 0, needs: 'x', takes: 'weights', sumOf: 'logLikelihood' },
    {
      name: 'totalLogLikelihoodGradient',
      rank: 1,
      order: 1,
      needs: 'x',
      takes: 'weights',
      sumOf: 'logLikelihoodGradient',
    },
  ],
  closes: true,
  pairs: 'each',
} as const satisfies Description;

/** Means and gradients are written in one pass, after which the inputs are not read again. */
export function isWrittenWithMeans(outputs: readonly Output[]): boolean {
  return outputs.every(({ rank, order }) => rank === 0 || order === 1);
}

export const EVALUATE: Operation = {
  description: EVALUATION,
  cpu: evaluateTwin,
  gpu: { shader, summarise, tiles: isWrittenWithMeans, narrow: narrowEach },
};
