// The engine's outputs as columns.
import { InvalidArgumentError } from 'commander';
import type { OutputName } from '../index.js';
import { MAX_COLUMNS } from '../table/index.js';

/** With the number of parts in each column's name. */
const RANKS = {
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

export type Output = keyof typeof RANKS;

export const SCORE_OUTPUTS = Object.keys(RANKS) as Output[];
export const PREDICT_OUTPUTS = SCORE_OUTPUTS.filter((output) => !output.startsWith('logLikelihood'));

export function headingOf(output: string): string {
  return output.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();
}

/** Takes the names of the API as well as those of the columns. */
export function parseOutputs(list: string, known: Output[]): Output[] {
  return list.split(',').map((item) => {
    const output = known.find((name) => headingOf(name) === headingOf(item.trim()).replaceAll('-', '_'));
    if (output) return output;
    throw new InvalidArgumentError(`Expected some of ${known.map(headingOf).join(', ')}.`);
  });
}

export function headingsOf(outputs: Output[], parts: string[]): string[] {
  const count = outputs.reduce((sum, output) => sum + parts.length ** RANKS[output], 0);
  if (count > MAX_COLUMNS) throw new Error(`--outputs would add ${count} columns, and the limit is ${MAX_COLUMNS}.`);
  return outputs.flatMap((output) => {
    let headings = [headingOf(output)];
    for (let rank = 0; rank < RANKS[output]; rank++)
      headings = headings.flatMap((heading) => parts.map((part) => `${heading}_${part}`));
    return headings;
  });
}
