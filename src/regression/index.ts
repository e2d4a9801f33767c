export { ColumnError, ConvergenceError } from './errors.js';
export { fit } from './fit.js';
export { compare, confidenceIntervals } from './inference.js';
export { logits, predict, residuals } from './predict.js';
export { loadModel, saveModel } from './storage.js';
export type * from './types.js';
