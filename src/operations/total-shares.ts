// The weighted sum of a data set's closed rows, from which its maximum-likelihood parameters follow.
import shader from '../../shaders/inverse.wgsl';
import type { Description } from '../batch/description.js';
import { inverseTwin } from '../cpu/twins.js';
import { ROW_WEIGHTS, X } from './inputs.js';
import { narrowEach } from './narrow.js';
import type { Operation } from './operation.js';

const description: Description = {
  inputs: [X, ROW_WEIGHTS],
  outputs: [
    { name: 'totalShares', rank: 1, order: 0, takes: 'weights', sumOf: 'shares' },
    { name: 'shares', rank: 1, order: 0 },
  ],
  closes: true,
};

export const TOTAL_SHARES: Operation = {
  description,
  cpu: inverseTwin,
  gpu: { shader, narrow: narrowEach },
};
