// What score and predict can add, as columns.
import type { OutputName } from '../index.js';

/** With the number of parts in each column's name. */
export const RANKS = {
  logLikelihood: 0,
  logNormalizer: 0,
  entropy: 0,
  mean: 1,
  mode: 1,
  variance: 1,
  covariance: 2,
  logLikelihoodGradient: 1,
  logNormalizerGradient: 1,
} satisfies Partial<Record<OutputName, number>>;

type EngineOutput = keyof typeof RANKS;

export type Output = EngineOutput | 'interval' | 'outlierScore' | 'outlierP';

const NEED_SHARES: Output[] = ['logLikelihood', 'logLikelihoodGradient', 'outlierScore', 'outlierP'];

export const SCORE_OUTPUTS: Output[] = [...(Object.keys(RANKS) as Output[]), 'interval', 'outlierScore', 'outlierP'];
export const PREDICT_OUTPUTS = SCORE_OUTPUTS.filter((output) => !NEED_SHARES.includes(output));

export function isOfEngine(output: Output): output is EngineOutput {
  return output in RANKS;
}
