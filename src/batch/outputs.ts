import { show } from '../util/show.js';
import { MAX_COVARIANCE_PARTS, MAX_COVARIANCE_VALUES } from './limits.js';
import type { OutputName } from './types.js';

/** What a row of each output is: one value, K of them or K × K. */
const RANKS: Record<OutputName, number> = {
  logNormalizer: 0,
  logLikelihood: 0,
  entropy: 0,
  mean: 1,
  mode: 1,
  logNormalizerGradient: 1,
  logLikelihoodGradient: 1,
  variance: 1,
  covariance: 2,
  covarianceProduct: 1,
  totalLogLikelihood: 0,
  totalLogLikelihoodGradient: 1,
};

/** The results of the engine's other methods that have K values a row. */
const OTHER_VECTORS = ['sample', 'etaFromMean', 'shares', 'totalShares'];

/** The row output that each total adds up. */
export const TERMS_OF: Record<string, string> = {
  totalLogLikelihood: 'logLikelihood',
  totalLogLikelihoodGradient: 'logLikelihoodGradient',
  totalShares: 'shares',
};

export const OUTPUT_NAMES = Object.keys(RANKS) as OutputName[];

export function isTotal(name: string): boolean {
  return name in TERMS_OF;
}

export function needsX(name: string): boolean {
  return name.includes('ikelihood');
}

export function needsMeans(name: string): boolean {
  return name === 'mean' || name === 'entropy' || name.endsWith('Gradient');
}

export function isSecondOrder(name: string): boolean {
  return name.includes('variance');
}

export function widthOf(name: string, parts: number): number {
  return parts ** (RANKS[name as OutputName] ?? Number(OTHER_VECTORS.includes(name)));
}

/** The row outputs that have to be computed for these outputs. */
export function rowOutputsFor(outputs: readonly string[]): string[] {
  return [...new Set(outputs.map((name) => TERMS_OF[name] ?? name))];
}

/** Returns the outputs once each, in a fixed order. */
export function checkOutputs(outputs: readonly string[], known: readonly string[]): string[] {
  if (!Array.isArray(outputs) || outputs.length === 0) {
    throw new TypeError(`outputs must be an array with some of ${known.join(', ')}; got ${show(outputs)}.`);
  }
  for (const name of outputs) {
    if (!known.includes(name)) {
      throw new TypeError(`There is no output ${show(name)}; expected one of ${known.join(', ')}.`);
    }
  }
  return known.filter((name) => outputs.includes(name));
}

export function checkCovarianceSize(outputs: readonly string[], parts: number, rows: number): void {
  const values = rows * parts * parts;
  if (outputs.includes('covariance') && (parts > MAX_COVARIANCE_PARTS || values > MAX_COVARIANCE_VALUES)) {
    throw new RangeError(
      `covariance would hold ${rows} × ${parts} × ${parts} values, ${Math.ceil(values / 2 ** 18)} MiB in float32; the limits are ${MAX_COVARIANCE_PARTS} parts and ${MAX_COVARIANCE_VALUES} values a call. Ask for covarianceProduct or variance, which have ${parts} values a row.`,
    );
  }
}
