export type { LossOptions } from './functions.js';
export { ccEntropy, ccKlDivergence, ccLoss, ccMean } from './functions.js';
