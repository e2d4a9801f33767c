export { formulaPredictors } from './design/formula.js';
export { ColumnError, ConvergenceError } from './errors.js';
export { fit } from './fit.js';
export { confidenceIntervals } from './inference/coefficients.js';
export { compare } from './inference/compare.js';
export { distributionOutliers } from './outliers/pearson.js';
export { distributions, logits, outliers, predict, residuals } from './predict.js';
export { loadModel, saveModel } from './storage.js';
export type * from './types.js';
