// What score and predict can add, as columns.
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

type EngineOutput = keyof typeof RANKS;

export type Output = EngineOutput | 'interval' | 'outlierScore' | 'outlierP';

const NEED_SHARES: Output[] = ['logLikelihood', 'logLikelihoodGradient', 'outlierScore', 'outlierP'];

export const SCORE_OUTPUTS: Output[] = [...(Object.keys(RANKS) as Output[]), 'interval', 'outlierScore', 'outlierP'];
export const PREDICT_OUTPUTS = SCORE_OUTPUTS.filter((output) => !NEED_SHARES.includes(output));

export function isOfEngine(output: Output): output is EngineOutput {
  return output in RANKS;
}

/** The start of each column's name, and the number of parts in it. */
function shapeOf(output: Output): { stems: string[]; rank: number } {
  if (output === 'interval') return { stems: ['lower', 'upper'], rank: 1 };
  return { stems: [headingOf(output)], rank: isOfEngine(output) ? RANKS[output] : 0 };
}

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
  const shapes = outputs.map(shapeOf);
  const count = shapes.reduce((sum, { stems, rank }) => sum + stems.length * parts.length ** rank, 0);
  if (count > MAX_COLUMNS) throw new Error(`--outputs would add ${count} columns, and the limit is ${MAX_COLUMNS}.`);
  return shapes.flatMap(({ stems, rank }) => {
    let headings = stems;
    for (let named = 0; named < rank; named++)
      headings = headings.flatMap((heading) => parts.map((part) => `${heading}_${part}`));
    return headings;
  });
}
