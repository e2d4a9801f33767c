// Keeps predictions to the edge of the fitted data. Under the canonical link a mean is about −1 / logit, so a trend that is
// followed only a little further can meet a pole.
import { ArrowFactor, ArrowMatrix, Layout } from './arrow.js';
import { BLOCK_VALUES } from './context.js';
import type { Values } from './design/design.js';
import { CACHED_ROWS, denseTerms, type Rows, sliceOf, squaredDistances, times } from './rows.js';
import type { Limits, Link, Predictor } from './types.js';
import { dot, indexOfLargest, rangeOf, sumOf, takeRows } from './vectors.js';

/** A part's mean may rise to about this multiple of its largest in the fit. */
const HEADROOM = 1.5;

/** Rough means add up to within this factor of their total. */
const ROUGHLY = 1.001;

/** Rounding must not put a fitted row beyond the edge. */
const ROUNDING = 1 + 1e-9;

function numericOf(predictors: readonly Predictor[], values: Values): Values {
  return values.filter((_, i) => !predictors[i].levels);
}

/** Each row's Mahalanobis distance. */
function distancesOf(
  numeric: Values,
  length: number,
  { means, factor }: Pick<Limits, 'means' | 'factor'>,
): Float64Array {
  const [width, distances] = [means.length, new Float64Array(length)];
  const whitening = new ArrowFactor(Layout.dense(width), Float64Array.from(factor));
  const offsets = new Float64Array(Math.min(length, CACHED_ROWS) * width);
  for (let first = 0; first < length && width > 0; first += CACHED_ROWS) {
    const count = Math.min(CACHED_ROWS, length - first);
    for (const [i, values] of numeric.entries())
      for (let row = 0; row < count; row++) offsets[row * width + i] = values[first + row] - means[i];
    const squares = squaredDistances(denseTerms(offsets.subarray(0, count * width), width), whitening);
    for (let row = 0; row < count; row++) distances[first + row] = Math.sqrt(squares[row]);
  }
  return distances;
}

function predictorLimits(numeric: Values, length: number, { places, weights }: Rows): Omit<Limits, 'ceilings'> {
  const total = sumOf(weights);
  const sampled = numeric.map((values) => takeRows(values, places));
  const means = sampled.map((values) => dot(values, weights) / total);
  const [covariance, offsets] = [new ArrowMatrix(Layout.dense(means.length)), new Float64Array(means.length)];
  for (let row = 0; row < places.length; row++) {
    for (let i = 0; i < means.length; i++) offsets[i] = sampled[i][row] - means[i];
    covariance.addOuter(0, offsets, 0, weights[row] / total);
  }
  // Predictors whose squares overflow have only their ranges.
  const factor = Array.from(covariance.factor(1e-12).entries, (entry) => (Number.isFinite(entry) ? entry : 0));
  const ranges = numeric.map(rangeOf);
  const [least, greatest] = [0, 1].map((end) => ranges.map((range) => range[end]));
  const [, distance] = rangeOf(distancesOf(numeric, length, { means, factor }));
  return { least, greatest, means, factor, distance };
}

/**
 * Writes a row's means, nearly: exp(linear − shift), or 1 / (shift − linear) under the canonical link, with the shift at which
 * they add up to `total`. It returns that shift. A linear predictor of −Infinity takes no part.
 */
function writeRoughMeans(link: Link, linear: Float64Array, start: number, total: number, means: Float64Array): number {
  const top = linear[start + indexOfLargest(linear, start, means.length)];
  if (link === 'logit') {
    for (let part = 0; part < means.length; part++) means[part] = Math.exp(linear[start + part] - top);
    const scale = sumOf(means) / total;
    for (let part = 0; part < means.length; part++) means[part] /= scale;
    return top + Math.log(scale);
  }
  // Newton's method on 1 / Σ means, which is concave and so is never overshot.
  for (let depth = 1 / total; ;) {
    let sum = 0;
    let squares = 0;
    for (let part = 0; part < means.length; part++) {
      means[part] = 1 / (depth + (top - linear[start + part]));
      sum += means[part];
      squares += means[part] * means[part];
    }
    if (!(sum > ROUGHLY * total)) return top + depth;
    depth += (sum * (sum / total - 1)) / squares;
  }
}

/** Whether a row's rough means are all clearly below these, under the canonical link. It is quicker than finding them. */
function staysBelow(highest: Float64Array, linear: Float64Array, start: number): boolean {
  let shift = -Infinity;
  for (let part = 0; part < highest.length; part++) {
    const reaching = linear[start + part] + 1 / highest[part];
    if (reaching > shift) shift = reaching;
  }
  let sum = 0;
  for (let part = 0; part < highest.length; part++) sum += 1 / (shift - linear[start + part]);
  return sum > ROUGHLY;
}

function ceilingsOf(link: Link, rows: Rows, coefficients: Float64Array): number[] {
  const { parts } = rows;
  const [highest, means, blockRows] = [
    new Float64Array(parts),
    new Float64Array(parts),
    Math.ceil(BLOCK_VALUES / parts),
  ];
  const scratch = new Float64Array(Math.min(blockRows, rows.length) * parts);
  for (let first = 0; first < rows.length; first += blockRows) {
    const linear = times(sliceOf(rows, first, blockRows), coefficients, scratch);
    for (let start = 0; start < linear.length; start += parts) {
      if (link === 'canonical' && staysBelow(highest, linear, start)) continue;
      writeRoughMeans(link, linear, start, 1, means);
      for (let part = 0; part < parts; part++) if (means[part] > highest[part]) highest[part] = means[part];
    }
  }
  return Array.from(highest, (mean) => HEADROOM * Math.max(mean, Number.MIN_VALUE));
}

interface Extent {
  link: Link;
  predictors: readonly Predictor[];
  values: Values;
  rows: Rows;
  sample: Rows;
  coefficients: Float64Array;
}

export function limitsOf({ link, predictors, values, rows, sample, coefficients }: Extent): Limits {
  return {
    ...predictorLimits(numericOf(predictors, values), rows.length, sample),
    ceilings: ceilingsOf(link, rows, coefficients),
  };
}

/** Moves each number into its range, and then each row towards the centre until it is no further than a fitted one. */
export function holdPredictors(
  limits: Limits,
  predictors: readonly Predictor[],
  values: Values,
  held: Uint8Array,
): void {
  const { least, greatest, means, distance } = limits;
  const numeric = numericOf(predictors, values);
  for (const [i, values] of numeric.entries()) {
    for (let row = 0; row < held.length; row++) {
      if (values[row] >= least[i] && values[row] <= greatest[i]) continue;
      values[row] = values[row] < least[i] ? least[i] : greatest[i];
      held[row] = 1;
    }
  }
  const distances = distancesOf(numeric, held.length, limits);
  for (let row = 0; row < held.length; row++) {
    const excess = distances[row] / distance;
    if (!(excess > ROUNDING)) continue;
    for (let i = 0; i < numeric.length; i++) numeric[i][row] = means[i] + (numeric[i][row] - means[i]) / excess;
    held[row] = 1;
  }
}

/**
 * Lowers the linear predictors of parts whose means would pass their ceilings. That catches what the predictors' limits
 * cannot: a level with numbers, or with other levels, that it never had.
 */
export function holdLinear(link: Link, limits: Limits, linear: Float64Array, held: Uint8Array): void {
  const ceilings = Float64Array.from(limits.ceilings);
  const parts = ceilings.length;
  const means = new Float64Array(parts);
  const lowered: number[] = [];
  for (let row = 0, start = 0; row < held.length; row++, start += parts) {
    if (link === 'canonical' && staysBelow(ceilings, linear, start)) continue;
    // What a part at its ceiling gives up goes to the others, which may then reach theirs.
    for (let left = 1; ;) {
      const before = lowered.length;
      const shift = writeRoughMeans(link, linear, start, left, means);
      for (let part = 0; part < parts; part++) {
        if (!(means[part] > ceilings[part])) continue;
        linear[start + part] = -Infinity;
        left -= ceilings[part];
        lowered.push(part);
        held[row] = 1;
      }
      if (lowered.length > before) continue;
      for (let part = lowered.pop(); part !== undefined; part = lowered.pop())
        linear[start + part] = shift + (link === 'logit' ? Math.log(ceilings[part]) : -1 / ceilings[part]);
      break;
    }
  }
}
