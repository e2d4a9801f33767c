// The program for rows of K parts.
export { divergence, prepareDivergence } from './divergence.js';
export { evaluate, prepareEvaluate } from './evaluate.js';
export { inverse, prepareInverse } from './inverse.js';
export { rowsInGroup } from './lib/group.js';
export { beginJob, bind, setLimits, setMoments } from './lib/job.js';
export { allocate } from './lib/memory.js';
export { setDraws } from './lib/random.js';
export { linear, prepareLinear } from './linear.js';
export { mgf, prepareMgf } from './mgf.js';
export { mixture, prepareMixture } from './mixture.js';
export { narrowLogits, narrowShares } from './narrow.js';
export { prepareSample, sample } from './sample.js';
export { addUp } from './sum.js';
