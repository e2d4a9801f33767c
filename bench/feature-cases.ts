// Every feature of the distribution, with inputs for it.
import { Random } from '../harness/random.js';
import {
  continuousBernoulli,
  type Engine,
  evaluateLinear,
  type FloatArray,
  maximumLikelihood,
  prepareLinear,
  prepareMaximumLikelihood,
} from '../src/index.js';

export const BASELINE = 'value plus gradient';

/** The inputs of so many rows, by the names that `encode` knows them by. */
export type Inputs = Record<string, Float32Array<ArrayBuffer>>;

export interface Feature {
  name: string;
  inputs: Inputs;
  /** Values a row. */
  outputs: Record<string, number>;
  /** Its rows are fewer by this factor, to keep the run short. */
  thinning?: number;
  /** By K: the most that its kernel should cost, in rows of value plus gradient. */
  mostCost?: Record<number, number>;
  /** Inputs that all rows share. */
  shared?: Inputs;
  /** For what `evaluate` and `stream` do not offer. */
  call?(engine: Engine<FloatArray>, inputs: Inputs): Promise<unknown>;
  /** For what `prepare` does not. */
  prepare?(engine: Engine): Promise<unknown>;
}

const TERMS = 10;

/** One part on top and the others tied, where the two proposals of the sampler are equally poor. */
function hardestForSampling(rows: number, parts: number): Float32Array<ArrayBuffer> {
  const shift = Math.sqrt((parts - 1 / 6) / (2 * Math.PI));
  const gap = (parts - 1) / (1 - 1 / shift) - shift;
  return new Float32Array(rows * parts).map((_, i) => (i % parts === 0 ? 0 : -gap));
}

export function categoricalFeatures(parts: number, rows: number): Feature[] {
  const random = new Random(parts);
  const [eta, t] = [6, 1].map((range) => random.floats(rows * parts, -range, range));
  const x = random.compositions(rows, parts);
  const sample: Feature['call'] = (engine, { eta }) => engine.sample({ parts, eta }, { seed: 1 });
  const divergence: Feature['call'] = (engine, { eta, q }) => engine.klDivergence({ parts, eta }, { parts, eta: q });
  const coefficients = random.floats(TERMS * parts, -2, 2);
  const near = eta.map((logit, i) => logit + t[i] / 1000);
  return [
    { name: BASELINE, inputs: { eta }, outputs: { logNormalizer: 1, logNormalizerGradient: parts } },
    {
      name: 'log-likelihood plus gradient',
      inputs: { eta, x },
      outputs: { logLikelihood: 1, logLikelihoodGradient: parts },
    },
    { name: 'their totals', inputs: { eta, x }, outputs: { totalLogLikelihood: 1, totalLogLikelihoodGradient: parts } },
    { name: 'entropy', inputs: { eta }, outputs: { entropy: 1 } },
    { name: 'mode', inputs: { eta }, outputs: { mode: parts } },
    { name: 'variance', inputs: { eta }, outputs: { variance: parts }, thinning: 2 },
    { name: 'covarianceProduct', inputs: { eta, vector: t }, outputs: { covarianceProduct: parts }, thinning: 2 },
    { name: 'covariance', inputs: { eta }, outputs: { covariance: parts * parts }, thinning: parts / 2 },
    {
      name: 'klDivergence, far rows',
      inputs: { eta, q: eta.map((logit, i) => logit + parts * t[i]) },
      outputs: { klDivergence: 1 },
      thinning: 2,
      mostCost: { 10: 3, 1000: 3 },
      call: divergence,
    },
    {
      name: 'klDivergence, near rows',
      inputs: { eta, q: near },
      outputs: { klDivergence: 1 },
      thinning: 4,
      call: divergence,
    },
    {
      name: 'logMgf',
      inputs: { eta, t },
      outputs: { logMgf: 1 },
      thinning: 2,
      call: (engine, { eta, t }) => engine.logMgf({ parts, eta }, t),
    },
    { name: 'sample', inputs: { eta }, outputs: { sample: parts }, thinning: 2, call: sample },
    {
      name: 'sample, hardest λ',
      inputs: { eta: hardestForSampling(rows, parts) },
      outputs: { sample: parts },
      thinning: 4,
      call: sample,
    },
    {
      name: 'etaFromMean',
      inputs: { mean: x },
      outputs: { etaFromMean: parts },
      thinning: 8,
      call: (engine, { mean }) => engine.etaFromMean({ parts, mean }),
    },
    {
      name: 'maximumLikelihood',
      inputs: { x },
      outputs: { eta: parts },
      call: (engine, { x }) => maximumLikelihood(engine, { parts, x }),
      prepare: (engine) => prepareMaximumLikelihood(engine, { parts }),
    },
    {
      name: `evaluateLinear, ${TERMS} terms`,
      inputs: { predictors: random.floats(rows * TERMS, -1, 1), x },
      shared: { coefficients },
      outputs: { logLikelihood: 1 },
      thinning: 2,
      mostCost: { 1000: 2 },
      call: (engine, { predictors, x }) =>
        evaluateLinear(engine, { parts, coefficients, predictors, x }, ['logLikelihood']),
      prepare: (engine) => prepareLinear(engine, { parts, terms: TERMS, outputs: ['logLikelihood'] }),
    },
  ];
}

export function bernoulliFeatures(rows: number): Feature[] {
  const random = new Random(1);
  const [logits, q, x] = [random.floats(rows, -6, 6), random.floats(rows, -6, 6), random.floats(rows, 0, 1)];
  return [
    { name: BASELINE, inputs: { logits, x }, outputs: { logLikelihood: 1, logLikelihoodGradient: 1 } },
    { name: 'mean, variance, entropy', inputs: { logits }, outputs: { mean: 1, variance: 1, entropy: 1 } },
    { name: 'cdf', inputs: { logits, x }, outputs: { cdf: 1 } },
    { name: 'quantile', inputs: { logits, u: x }, outputs: { quantile: 1 } },
    {
      name: 'klDivergence',
      inputs: { logits, q },
      outputs: { klDivergence: 1 },
      call: (engine, { logits, q }) => continuousBernoulli(engine).klDivergence({ logits }, { logits: q }),
    },
    {
      name: 'sample',
      inputs: { logits },
      outputs: { sample: 1 },
      call: (engine, { logits }) => continuousBernoulli(engine).sample({ logits }, { seed: 1 }),
    },
  ];
}
