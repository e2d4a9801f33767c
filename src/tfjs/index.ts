export type { LossOptions } from './functions.js';
export { ccCheckKernels, ccEntropy, ccKlDivergence, ccLoss, ccMean } from './functions.js';
