import { type Batch, evaluateSync, type FloatArray, type OutputName } from '../src/index.js';

/** The outputs that are not totals. */
export type RowOutputName = Exclude<OutputName, `total${string}`>;

export type Precision = 'float32' | 'float64';
export type RowResults = Partial<Record<RowOutputName, ArrayLike<number>>>;
export type Errors = Partial<Record<RowOutputName, number>>;

/** Second moments by level: parts with the same parameter have the same level. */
export interface Moments {
  levelOf: number[];
  variances: number[];
  /** Between two different parts, for each level with every level up to its own. */
  covariances: number[][];
}

/** Exact values for each row of a batch, from which those of every output follow. */
export interface Truth {
  /** log Z less the row's largest logit. */
  logAboveTop: ArrayLike<number>;
  mean: ArrayLike<number>;
  /** log Z itself, where the source gives it. */
  logZ?: (number | undefined)[];
  moments: (row: number) => Moments;
}

export const SECOND_MOMENTS = ['variance', 'covariance', 'covarianceProduct'] as const;

const isSecondOrder = (output: string): boolean => SECOND_MOMENTS.some((name) => name === output);

/** The error bounds that docs/accuracy.md promises. */
export function boundOf(output: RowOutputName, parts: number, precision: Precision): number {
  const [scalar, fewParts, manyParts] = precision === 'float32' ? [2e-6, 5e-6, 2e-4] : [1e-13, 1e-11, 1e-9];
  const [fewSecond, manySecond] = precision === 'float32' ? [1e-4, 1e-3] : [1e-10, 1e-9];
  if (['logNormalizer', 'logLikelihood', 'entropy', 'mode'].includes(output)) return scalar;
  if (isSecondOrder(output)) return parts <= 1024 ? fewSecond : manySecond;
  return parts <= 1024 ? fewParts : manyParts;
}

/** Never NaN, so that a maximum cannot lose it. Values past the result type's range may be 0 or infinite. */
export function scaledError(actual: number, expected: number, scale: number, precision: Precision): number {
  const [smallest, rounded] = precision === 'float32' ? [2 ** -126, Math.fround(expected)] : [2 ** -1022, expected];
  if (actual === expected || (!Number.isFinite(rounded) && actual === rounded)) return 0;
  if (Math.abs(expected) < smallest && Math.abs(actual) <= smallest && expected !== 0) return 0;
  const error = Math.abs(actual - expected) / scale;
  return Number.isNaN(error) ? Infinity : error;
}

function rowOf(values: ArrayLike<number>, row: number, parts: number): number[] {
  const start = (row * parts) % values.length;
  return Array.from({ length: parts }, (_, i) => values[start + i]);
}

function sumOf(values: number[]): number {
  const half = values.length >> 1;
  return half < 8 ? values.reduce((a, b) => a + b, 0) : sumOf(values.slice(0, half)) + sumOf(values.slice(half));
}

function logitsOf(batch: Batch, row: number): { top: number; gaps: number[]; divisors: number[] } {
  const given = rowOf(batch.eta ?? batch.lambda, row, batch.parts);
  const highest = given.reduce((a, b) => Math.max(a, b));
  if (batch.eta) return { top: highest, gaps: given.map((eta) => highest - eta), divisors: given.map(() => 1) };
  const top = Math.log(highest);
  const gapOf = (lambda: number): number =>
    lambda / highest > 1e-300 ? -Math.log(lambda / highest) : top - Math.log(lambda);
  return { top, gaps: given.map(gapOf), divisors: given };
}

type Note = (output: RowOutputName, at: number, expected: number, scale: number) => void;

function noteMoments(batch: Batch, results: RowResults, row: number, moments: Moments, note: Note): void {
  const { parts } = batch;
  const { levelOf, variances, covariances } = moments;
  const between = (a: number, b: number): number => covariances[Math.max(a, b)][Math.min(a, b)];
  const vector = results.covarianceProduct && batch.vector ? rowOf(batch.vector, row, parts) : [];
  const sums = variances.map((_, level) => sumOf(vector.filter((_, i) => levelOf[i] === level)));
  const spread = Math.sqrt(sumOf(vector.map((value, i) => variances[levelOf[i]] * value ** 2)));
  for (const [i, level] of levelOf.entries()) {
    const at = row * parts + i;
    const own = variances[level];
    note('variance', at, own, own);
    if (results.covarianceProduct) {
      const others = sumOf(sums.map((sum, other) => between(level, other) * (other === level ? sum - vector[i] : sum)));
      note('covarianceProduct', at, others + own * vector[i], Math.sqrt(own) * spread);
    }
    for (let k = 0; results.covariance && k < parts; k++) {
      note(
        'covariance',
        at * parts + k,
        i === k ? own : between(level, levelOf[k]),
        Math.sqrt(own * variances[levelOf[k]]),
      );
    }
  }
}

/** The worst error of each output, on the scale on which it is bounded. */
export function worstErrors(batch: Batch, results: RowResults, truth: Truth, precision: Precision): Errors {
  const { parts } = batch;
  const worst: Errors = {};
  const note: Note = (output, at, expected, scale) => {
    const actual = results[output];
    if (actual) worst[output] = Math.max(worst[output] ?? 0, scaledError(actual[at], expected, scale, precision));
  };
  for (let row = 0; row < truth.logAboveTop.length; row++) {
    const { top, gaps, divisors } = logitsOf(batch, row);
    const aboveTop = truth.logAboveTop[row];
    const amounts = batch.x ? rowOf(batch.x, row, parts) : [];
    const total = sumOf(amounts);
    const meanGap = sumOf(amounts.map((amount, i) => (amount > 0 ? (amount / total) * gaps[i] : 0)));
    const onAbsentPart = amounts.some((amount, i) => amount > 0 && gaps[i] === Infinity);
    const logZ = truth.logZ?.[row] ?? top + aboveTop;
    note('logNormalizer', row, logZ, Math.max(1, Math.abs(logZ), Math.abs(top)));
    note(
      'logLikelihood',
      row,
      onAbsentPart ? -Infinity : -meanGap - aboveTop,
      Math.max(1, Math.abs(aboveTop), meanGap),
    );
    const expectedGap = sumOf(gaps.map((gap, i) => (gap < Infinity ? gap * truth.mean[row * parts + i] : 0)));
    const tops = gaps.filter((gap) => gap === 0).length;
    note('entropy', row, aboveTop + expectedGap, Math.max(1, Math.abs(aboveTop), expectedGap));
    if (Object.keys(results).some(isSecondOrder)) noteMoments(batch, results, row, truth.moments(row), note);
    for (let i = 0, at = row * parts; i < parts; i++, at++) {
      const mean = truth.mean[at];
      const [share, divisor] = gaps[i] < Infinity ? [amounts[i] / total, divisors[i]] : [0, 1];
      note('mean', at, mean, mean);
      note('mode', at, Number(gaps[i] === 0) / tops, 1 / tops);
      note('logNormalizerGradient', at, mean / divisor, mean / divisor);
      note('logLikelihoodGradient', at, (share - mean) / divisor, Math.max(share, mean) / divisor);
    }
  }
  return worst;
}

/** The float64 reference as the truth for float32 results. The tests hold it to the oracle. */
export function referenceTruth(batch: Batch, rows: number): Truth {
  const { parts } = batch;
  const eta = new Float64Array(rows * parts);
  for (let row = 0; row < rows; row++) {
    eta.set(
      logitsOf(batch, row).gaps.map((gap) => -gap),
      row * parts,
    );
  }
  const { logNormalizer, mean } = evaluateSync({ parts, eta }, ['logNormalizer', 'mean']);
  const moments = (row: number): Moments => {
    const { variance, covariance } = evaluateSync({ parts, eta: rowOf(eta, row, parts) }, ['variance', 'covariance']);
    const covariances = Array.from(variance, (_, i) => rowOf(covariance, i, parts));
    return { levelOf: [...variance.keys()], variances: [...variance], covariances };
  };
  return { logAboveTop: logNormalizer, mean, moments };
}

/** `worstErrors` against the reference, on the first and last rows and up to `count` spread between them. */
export function sampledErrors(batch: Batch, results: RowResults, rows: number, count: number): Errors {
  const { parts } = batch;
  const taken = Math.min(rows, count);
  const picked = Array.from({ length: taken }, (_, i) => Math.round((i * (rows - 1)) / Math.max(1, taken - 1)));
  const pick = (values: ArrayLike<number>, width: number): FloatArray =>
    Float64Array.from(picked.flatMap((row) => rowOf(values, row, width)));
  const parameters = batch.eta ? { eta: pick(batch.eta, parts) } : { lambda: pick(batch.lambda, parts) };
  const sample = {
    parts,
    ...parameters,
    x: batch.x && pick(batch.x, parts),
    vector: batch.vector && pick(batch.vector, parts),
  };
  const sampled = Object.entries(results).map(([name, values]) => [name, pick(values, values.length / rows)]);
  return worstErrors(sample, Object.fromEntries(sampled), referenceTruth(sample, taken), 'float32');
}

/** The outputs whose error is past its bound, with that error. */
export function pastBounds(errors: Errors, parts: number, precision: Precision): Errors {
  const entries = Object.entries(errors) as [RowOutputName, number][];
  return Object.fromEntries(entries.filter(([output, error]) => !(error <= boundOf(output, parts, precision))));
}
