// The continuous Bernoulli in closed form: two parts with logits (a, 0), and x the first part's share.
import { type Chunk, startOf } from '../batch/chunk.js';
import type { Draws } from '../batch/draws.js';
import type { Input, Job } from '../batch/job.js';
import { isModerate } from '../batch/limits.js';
import type { FloatArray } from '../batch/types.js';
import { isNear } from './divergence.js';
import { DrawStream } from './random.js';

/** Below this gap the closed forms cancel, and series take over. */
const SERIES_GAP = 1;

const fromLogit = (logit: number): number => (isModerate(logit) || Math.abs(logit) === Infinity ? logit : NaN);
const fromProbability = (p: number): number => (p < 0.25 ? Math.log(p) - Math.log1p(-p) : 2 * Math.atanh(2 * p - 1));

/** Gives the logit of a parameter, or NaN if it is invalid. */
export function logitReaderFor(input: Input | undefined): (value: number) => number {
  return input?.form === 'probs' ? fromProbability : fromLogit;
}

export function isFraction(value: number): boolean {
  return value >= 0 && value <= 1;
}

/** Turns a derivative by the logit into one by the probability. */
export function byProbability(byLogit: number, p: number): number {
  return p > 0 && p < 1 ? byLogit / p / (1 - p) : byLogit;
}

/** (sinh h − h) / h³ */
function sinhExcess(h: number): number {
  const y = h * h;
  return (1 + (y / 20) * (1 + (y / 42) * (1 + (y / 72) * (1 + (y / 110) * (1 + (y / 156) * (1 + y / 210)))))) / 6;
}

// These three are of the part with the lower logit, whose share has the density exp(−gap y) / Z on [0, 1].

function normalizerAt(gap: number): number {
  return gap > 0 ? -Math.expm1(-gap) / gap : 1;
}

function lowerMean(gap: number): number {
  if (gap >= SERIES_GAP) return 1 / gap - 1 / Math.expm1(gap);
  const h = gap / 2;
  const y = h * h;
  const bend = (1 + (y / 10) * (1 + (y / 28) * (1 + (y / 54) * (1 + (y / 88) * (1 + (y / 130) * (1 + y / 180)))))) / 3;
  return 0.5 - (0.5 * h * bend) / (1 + y * sinhExcess(h));
}

function varianceAt(gap: number): number {
  const h = gap / 2;
  if (gap >= SERIES_GAP) return 1 / gap ** 2 - 0.25 / Math.sinh(h) ** 2;
  const excess = sinhExcess(h);
  const sinhOverH = 1 + h * h * excess;
  return (0.25 * excess * (1 + sinhOverH)) / sinhOverH ** 2;
}

function cdfAt(a: number, x: number): number {
  if (x === 1 || a === -Infinity) return 1;
  if (a === Infinity) return 0;
  const falling = (x * normalizerAt(Math.abs(a) * x)) / normalizerAt(Math.abs(a));
  return Math.min(1, falling * Math.exp(-Math.max(a, 0) * (1 - x)));
}

function quantileAt(a: number, u: number): number {
  if (!Number.isFinite(a)) return Number(a > 0);
  if (u === 0 || u === 1) return u;
  if (a > 700) return Math.max(0, 1 + Math.log(u + Math.exp(-a)) / a);
  const growth = Math.expm1(a);
  const y = u * growth;
  if (y < -0.5) return Math.min(1, Math.log(1 - u + u * Math.exp(a)) / a);
  return Math.min(1, u * (a === 0 ? 1 : growth / a) * (y === 0 ? 1 : Math.log1p(y) / y));
}

function divergenceAt(a: number, b: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a === b ? 0 : Infinity;
  const own = Math.log(normalizerAt(Math.abs(a)));
  const towards = a > 0 ? -1 : 1;
  const direct =
    Math.max(0, towards * b) + (Math.log(normalizerAt(Math.abs(b))) - own) - towards * (b - a) * lowerMean(Math.abs(a));
  return isNear(direct, -own) ? ((b - a) ** 2 * varianceAt(Math.abs(a + (b - a) / 3))) / 2 : direct;
}

function entryOf(values: FloatArray | undefined, row: number): number {
  return values ? values[startOf(values, row, 1)] : 0.5;
}

export class BernoulliEvaluator {
  private readonly job: Job;

  constructor(job: Job) {
    this.job = job;
  }

  run({ rows, inputs, results }: Chunk): void {
    const { logLikelihood, logLikelihoodGradient, mean, variance, entropy, cdf, quantile, klDivergence } = results;
    const [readLogit, readOther] = [this.job.inputs.parameters, this.job.inputs.q].map(logitReaderFor);
    const inProbs = this.job.inputs.parameters?.form === 'probs';
    for (let row = 0; row < rows; row++) {
      const given = entryOf(inputs.parameters, row);
      const a = readLogit(given);
      const b = readOther(entryOf(inputs.q, row));
      const x = entryOf(inputs.x, row);
      const u = entryOf(inputs.u, row);
      if (Number.isNaN(a) || Number.isNaN(b) || !isFraction(x) || !isFraction(u)) {
        for (const values of Object.values(results)) (values as FloatArray)[row] = NaN;
        continue;
      }
      const gap = Math.abs(a);
      const spread = gap < Infinity;
      const lowerShare = a > 0 ? 1 - x : x;
      const logAboveTop = spread && (logLikelihood || entropy) ? Math.log(normalizerAt(gap)) : 0;
      const lower = logLikelihoodGradient || mean || entropy ? lowerMean(gap) : 0;
      if (logLikelihood) logLikelihood[row] = (lowerShare > 0 ? -gap * lowerShare : 0) - logAboveTop;
      if (logLikelihoodGradient) {
        const byLogit = !spread ? 0 : a > 0 ? lower - lowerShare : lowerShare - lower;
        logLikelihoodGradient[row] = inProbs ? byProbability(byLogit, given) : byLogit;
      }
      if (mean) mean[row] = a > 0 ? 1 - lower : lower;
      if (variance) variance[row] = varianceAt(gap);
      if (entropy) entropy[row] = spread ? logAboveTop + gap * lower : 0;
      if (cdf) cdf[row] = cdfAt(a, x);
      if (quantile) quantile[row] = quantileAt(a, u);
      if (klDivergence) klDivergence[row] = divergenceAt(a, b);
    }
  }
}

export class BernoulliSampler {
  private readonly readLogit: (value: number) => number;
  private readonly random = new DrawStream();

  constructor(job: Job) {
    this.readLogit = logitReaderFor(job.inputs.parameters);
  }

  run({ rows, inputs, draws, results }: Chunk): void {
    const out = results.sample as FloatArray;
    for (let draw = 0; draw < rows; draw++) {
      const a = this.readLogit(entryOf(inputs.parameters, this.random.seek(draws as Draws, draw)));
      out[draw] = Number.isNaN(a) ? NaN : quantileAt(a, this.random.uniform());
    }
  }
}
