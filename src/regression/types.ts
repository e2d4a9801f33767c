import type { Engine, FloatArray, NumberArray } from '../index.js';

/** Numbers make a numeric predictor, and so do dates, as `Date`s or ISO 8601 text. Other text or booleans make a categorical one. */
export type Column = ArrayLike<number> | ArrayLike<string> | ArrayLike<boolean> | ArrayLike<Date>;

/** `canonical`: the CC's logits are linear in the terms. `logit`: the mean is the softmax of what is linear in them. */
export type Link = 'canonical' | 'logit';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Data {
  /** The names of the parts. */
  parts: readonly string[];
  /** Compositions: flat, with K shares a row. */
  x: NumberArray;
  /** One value a row in each column. */
  predictors?: Record<string, Column> | undefined;
  /** The predictors' names in the order of their terms. The default is that of the object's keys, which has whole numbers first. */
  predictorOrder?: readonly string[] | undefined;
  /** One non-negative weight a row. */
  weights?: NumberArray | undefined;
  /** One value a row. Rows that share a value are not taken as independent. */
  clusters?: Column | undefined;
  /** How the rows were read from a table, as `collectData` gives it. The fit passes it on to the model. */
  reading?: Json | undefined;
}

export interface PassOptions<Values extends FloatArray = FloatArray> {
  /** Divide each row of `x` by its sum, whatever that is. Without it the sum must be within 0.0125 of 1. */
  close?: boolean | undefined;
  engine?: Engine<Values> | undefined;
  signal?: AbortSignal | undefined;
}

export interface ExtrapolateOption {
  /** Follow the model beyond the fitted data. Without it, a row beyond them is predicted as at their edge. */
  extrapolate?: boolean | undefined;
}

export interface FitOptions extends PassOptions {
  /** The terms, as in R: `group * age + log(depth) + spline(lon, 5)`. The default is the sum of all the predictors. */
  formula?: string | undefined;
  /** The default is `canonical`. */
  link?: Link | undefined;
  /** Predictors whose values are levels, though they are numbers or dates. */
  categorical?: readonly string[] | undefined;
  /** The part whose coefficients are 0. The default is the last. */
  reference?: string | undefined;
  /** The level that a categorical predictor's other levels are compared with. The default is the first in sorted order. */
  baselines?: Record<string, string> | undefined;
  /** Takes ridge / 2 × the squared standardised slopes from the log-likelihood. The default is 0. */
  ridge?: number | undefined;
  /** Whether a weight counts identical rows, rather than says how much one row matters. */
  frequencyWeights?: boolean | undefined;
  /** Also cross-validates the model, in so many folds. */
  folds?: number | undefined;
  /** Whether to work out the coefficients' covariance, errors and tests. The default is true for up to 300 coefficients. */
  covariance?: boolean | undefined;
  /** The default is 100. */
  maxSteps?: number | undefined;
}

/** A column that a model reads. */
export interface Predictor {
  name: string;
  /** Of a categorical predictor. The first is the baseline. */
  levels?: string[];
  /** Set if it holds dates, which count as days since 1970. It gives their order if the year is last. */
  date?: true | 'day-first' | 'month-first' | undefined;
}

/** A predictor as it is, or a function of numeric predictors. */
export interface Variable {
  /** The predictor's name, or the function as the formula has it. */
  name: string;
  /** Arithmetic on predictors, as in a formula. Without it, the variable is the predictor of its name. */
  expression?: string;
  /** Its columns are the powers of (value − centre) / scale. */
  polynomial?: { degree: number; centre: number; scale: number };
  /** Its columns are the natural cubic splines that are 1 at one knot after the first, and 0 at the others. */
  knots?: number[];
}

/** How predictors become terms. */
export interface Coding {
  variables: Variable[];
  /** Each lists variables by their place. It gives a term for every product of one column from each. */
  products: number[][];
  /** For each term but the intercept. A standardised term is less its centre and over its scale. */
  centres: number[];
  scales: number[];
}

/** The edge of the fitted data. */
export interface Limits {
  /** For each numeric predictor, in order: its least and greatest value, and its mean. */
  least: number[];
  greatest: number[];
  means: number[];
  /** The Cholesky factor of their covariance, by columns. */
  factor: number[];
  /** The largest Mahalanobis distance of a fitted row. */
  distance: number;
  /** For each part, about the largest mean that is predicted. */
  ceilings: number[];
}

/** What the intervals of one part's means need. */
export interface MeanErrors {
  /** The Cholesky factor of the part's information, and the meat of its sandwich in the terms that this whitens. */
  factor: number[];
  meat: number[];
  degreesOfFreedom: number;
  /** Independent rows or clusters for each unit of weight. */
  unitsPerWeight: number;
  /** A smaller mean rests on zeros alone. */
  floor: number;
}

/** Scores of ordinary rows, ascending, with the share of such rows that score at least as much. */
export interface Calibration {
  scores: number[];
  shares: number[];
}

/** The distribution of the fitted rows' log residuals. */
export interface Scatter {
  /** Added to each part's share and mean, so that a part that is nearly absent does not rule the score. */
  offsets: number[];
  centres: number[];
  scales: number[];
  /** The inverse of their correlation is `precision` × I + Σ correction × directionᵀ. */
  precision: number;
  directions: number[][];
  corrections: number[][];
}

/** All that predictions need, and all that is saved. A model from format version 1 has no limits, errors or scatter. */
export interface Model {
  parts: string[];
  link: Link;
  predictors: Predictor[];
  coding: Coding;
  /** For the intercept and then each standardised term, one coefficient for each part. */
  standardisedCoefficients: number[][];
  limits?: Limits | undefined;
  meanErrors?: MeanErrors[] | undefined;
  outliers?: (Scatter & Calibration) | undefined;
  /** How to read new rows from a table. It is saved and loaded as it is, and the regression does not look at it. */
  reading?: Json | undefined;
}

/** What cannot be relied on is null. */
export interface Effect {
  part: string;
  term: string;
  /** The change in the part's mean share, averaged over the rows: from the baseline to the level, or for each unit of a number. */
  estimate: number;
  /** The 95% interval. */
  lower: number | null;
  upper: number | null;
  p: number | null;
  /** Benjamini and Hochberg's adjustment of p, over all the effects. */
  q: number | null;
}

/** Whether a predictor, or an interaction, changes the composition at all. */
export interface PredictorTest {
  predictor: string;
  p: number | null;
}

/** What cannot be relied on is null. */
export interface Coefficient {
  part: string;
  term: string;
  /** In the predictor's own units, against the reference part. */
  estimate: number;
  /** The sandwich standard error: HC0, or its clustered form. */
  se: number | null;
  /** From the Fisher information. It holds only if the data are as dispersed as the CC. */
  modelSe: number | null;
  /** The estimate over `se`. */
  z: number | null;
  /** `se` corrected for a small sample. Intervals and `p` use it, with Student's t on `degreesOfFreedom`. */
  adjustedSe: number | null;
  degreesOfFreedom: number | null;
  p: number | null;
}

/** A part that is 0 throughout some group of rows, so that the likelihood has no maximum. */
export interface Separation {
  part: string;
  /** The terms whose coefficients for this part the data do not determine. */
  terms: string[];
}

/** Mean absolute errors in the shares of held-out rows. */
export interface CrossValidation {
  folds: number;
  error: number;
  /** Of the other rows' mean composition. */
  plainMeanError: number;
}

export interface Fit extends Model {
  /** The clearest first. */
  effects: Effect[];
  tests: PredictorTest[];
  /** For each part, the size of its residuals over that which the CC expects. */
  spread: { part: string; ratio: number }[];
  crossValidation: CrossValidation | null;
  reference: string;
  /** `intercept`, then each numeric predictor's name, each `name=level`, and so on. */
  terms: string[];
  /** By part, without the reference, and then by term. */
  coefficients: Coefficient[];
  /** The sandwich covariance of the estimates, in their order and row-major. NaN where `se` is null. See the option. */
  covariance: Float64Array | null;
  /** The model-based covariance. NaN where `modelSe` is null. */
  modelCovariance: Float64Array | null;
  logLikelihood: number;
  /** The number of coefficients or, with a ridge, their effective number. */
  degreesOfFreedom: number;
  /** Those with a weight above 0. */
  rows: number;
  /** Their number, if the data have clusters. */
  clusters: number | null;
  /** The weighted sum of each part's shares. */
  totals: number[];
  ridge: number;
  /** Newton steps. */
  steps: number;
  separation: Separation[];
  /** In words, why anything is null. */
  notes: string[];
}

export interface Interval {
  part: string;
  term: string;
  lower: number | null;
  upper: number | null;
}

export interface Test {
  statistic: number;
  p: number;
}

export interface Comparison {
  /** The terms that only the larger model has. */
  terms: string[];
  degreesOfFreedom: number;
  /** The test that a fit gives for each predictor, which holds with few rows. */
  score: Test | null;
  /** The Wald test with the sandwich covariance. It is null unless there are many rows for each coefficient. */
  wald: Test | null;
}

export interface Prediction<Values extends FloatArray> {
  /** K shares a row. */
  mean: Values;
  /** If the data have `x`. */
  logLikelihood: Values | undefined;
  /** 1 for each row that was beyond the fitted data, and was predicted as at their edge. */
  held: Uint8Array;
  /** With `interval`: the 95% interval of each mean, or NaN where too few rows bear on it. */
  lower?: Float64Array;
  upper?: Float64Array;
}

export interface OutlierOptions extends PassOptions {
  /** Give only so many rows: the most unusual, in order. */
  top?: number | undefined;
  /** The rows' moments, if they have been evaluated already. A model's score needs no variance. */
  moments?: { mean: FloatArray; variance?: FloatArray | undefined } | undefined;
}

/** One value a row in each. */
export interface Outliers {
  /** The row's place in the data. */
  row: Uint32Array;
  /** How far the row is from its expected composition. About 1 is ordinary. */
  score: Float64Array;
  /** The share of ordinary rows that are as far. */
  p: Float64Array;
  /** The place of the part that is most out of line. */
  part: Uint32Array;
  /** That part's closed share, and its mean. */
  observed: Float64Array;
  expected: Float64Array;
}
