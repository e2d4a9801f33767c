// The CPU's twin of each shader.
import bernoulli from './kernels/bernoulli.js?program';
import categorical from './kernels/categorical.js?program';
import type { Program } from './program.js';

/** What computes an operation on the CPU. */
export interface Twin {
  program: Program;
  /** The program's functions that start a job, and that compute a block of its rows. */
  prepare: string;
  compute: string;
  /** Whether it treats float64 logits and shares each on their own, so that they can be narrowed to float32. */
  narrows?: boolean;
}

export const evaluateTwin: Twin = {
  program: categorical,
  prepare: 'prepareEvaluate',
  compute: 'evaluate',
  narrows: true,
};
export const mixtureTwin: Twin = { program: categorical, prepare: 'prepareMixture', compute: 'mixture', narrows: true };
export const linearTwin: Twin = { program: categorical, prepare: 'prepareLinear', compute: 'linear', narrows: true };
export const divergenceTwin: Twin = { program: categorical, prepare: 'prepareDivergence', compute: 'divergence' };
export const mgfTwin: Twin = { program: categorical, prepare: 'prepareMgf', compute: 'mgf' };
export const sampleTwin: Twin = { program: categorical, prepare: 'prepareSample', compute: 'sample', narrows: true };
export const inverseTwin: Twin = { program: categorical, prepare: 'prepareInverse', compute: 'inverse', narrows: true };
export const bernoulliTwin: Twin = { program: bernoulli, prepare: 'prepareBernoulli', compute: 'bernoulli' };
export const bernoulliSampleTwin: Twin = {
  program: bernoulli,
  prepare: 'prepareBernoulli',
  compute: 'bernoulliSample',
};
