// From linear predictors to means. Under either link the fit solves Σ z (x − mean) = 0.
import { type Engine, etaFromMeanSync, evaluateSync, type FloatArray } from '../index.js';
import type { Link } from './types.js';

export const LINKS: Link[] = ['canonical', 'logit'];

/** The engine finds no logits for a smaller mean. */
const SMALLEST_MEAN = 2e-30;

const MOMENTS = ['mean', 'variance', 'logNormalizer'] as const;

export interface Moments {
  mean: Float64Array;
  /** Each mean's derivative in its own linear predictor. Under the canonical link it is the CC's variance. */
  slope: Float64Array;
  /** One a row. The fit maximises Σ (linear predictor · x − this). */
  logNormalizer: Float64Array;
}

/** Makes each row's largest value 0, in place. */
export function lowerToZero(linear: Float64Array, parts: number): Float64Array {
  for (let start = 0; start < linear.length; start += parts) {
    let top = linear[start];
    for (let at = start + 1; at < start + parts; at++) if (linear[at] > top) top = linear[at];
    for (let at = start; at < start + parts; at++) linear[at] -= top;
  }
  return linear;
}

function softmax(linear: Float64Array, parts: number): Moments {
  const mean = lowerToZero(linear.slice(), parts);
  const [slope, logNormalizer] = [new Float64Array(mean.length), new Float64Array(mean.length / parts)];
  for (let row = 0, start = 0; start < mean.length; row++, start += parts) {
    const top = mean.indexOf(0, start);
    let others = 0;
    for (let at = start; at < start + parts; at++) {
      mean[at] = Math.exp(mean[at]);
      if (at !== top) others += mean[at];
    }
    logNormalizer[row] = linear[top] + Math.log1p(others);
    for (let at = start; at < start + parts; at++) {
      mean[at] /= 1 + others;
      slope[at] = mean[at] * (at === top ? others / (1 + others) : 1 - mean[at]);
    }
  }
  return { mean, slope, logNormalizer };
}

/** A row that overflows gets NaN. */
export function momentsOf(link: Link, parts: number, linear: Float64Array): Moments {
  if (link === 'logit') return softmax(linear, parts);
  const { mean, variance, logNormalizer } = evaluateSync({ parts, eta: linear }, MOMENTS, { onInvalid: 'nan' });
  return { mean, slope: variance, logNormalizer };
}

/** The same into arrays that are given, on all of an engine's threads. */
export async function writeMoments(
  link: Link,
  parts: number,
  linear: Float64Array,
  cpu: Engine<Float64Array>,
  { mean, slope, logNormalizer }: Moments,
): Promise<void> {
  if (link === 'canonical') {
    const into = { mean, variance: slope, logNormalizer };
    await cpu.evaluate({ parts, eta: linear }, MOMENTS, { onInvalid: 'nan', into });
    return;
  }
  const moments = softmax(linear, parts);
  mean.set(moments.mean);
  slope.set(moments.slope);
  logNormalizer.set(moments.logNormalizer);
}

/** The same without the slopes, on any engine. It may write the means into `scratch`. */
export async function meansOf(
  link: Link,
  parts: number,
  linear: Float64Array,
  engine: Engine<FloatArray>,
  scratch?: Float64Array,
): Promise<Omit<Moments, 'slope'>> {
  if (link === 'logit') return softmax(linear, parts);
  const { mean, logNormalizer } = await engine.evaluate({ parts, eta: linear }, ['mean', 'logNormalizer'], {
    onInvalid: 'nan',
    into: scratch && engine.precision === 'float64' ? { mean: scratch.subarray(0, linear.length) } : {},
  });
  const widened = (values: FloatArray): Float64Array =>
    engine.precision === 'float64' ? (values as Float64Array) : new Float64Array(values);
  return { mean: widened(mean), logNormalizer: widened(logNormalizer) };
}

/** The logits of each row's CC. Under the logit link it is the CC that has the row's mean. */
export function etaOf(link: Link, parts: number, linear: Float64Array): Float64Array {
  if (link === 'canonical') return linear;
  return etaFromMeanSync({ parts, mean: softmax(linear, parts).mean.map((mean) => Math.max(mean, SMALLEST_MEAN)) });
}
