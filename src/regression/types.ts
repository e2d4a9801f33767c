import type { Engine, FloatArray, NumberArray } from '../index.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Numbers make a numeric predictor. Strings or booleans make a categorical one. */
export type Column = ArrayLike<number> | ArrayLike<string> | ArrayLike<boolean>;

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
  /** How the rows were read from a table, as `collectData` gives it. The fit passes it on to the model. */
  reading?: Json | undefined;
}

export interface PassOptions<Values extends FloatArray = FloatArray> {
  /** Divide each row of `x` by its sum, whatever that is. Without it the sum must be within 0.0125 of 1. */
  close?: boolean | undefined;
  engine?: Engine<Values> | undefined;
  signal?: AbortSignal | undefined;
}

export interface FitOptions extends PassOptions {
  /** The part whose coefficients are 0. The default is the last. */
  reference?: string | undefined;
  /** The level that a categorical predictor's other levels are compared with. The default is the first in sorted order. */
  baselines?: Record<string, string> | undefined;
  /** Takes ridge / 2 × the squared standardised slopes from the log-likelihood. The default is 0. */
  ridge?: number | undefined;
  /** Whether a weight counts identical rows, rather than says how much one row matters. */
  frequencyWeights?: boolean | undefined;
  /** The default is 100. */
  maxSteps?: number | undefined;
}

/** A predictor's terms are its values, or an indicator of each level but the first, less `centres` and over `scales`. */
export interface Predictor {
  name: string;
  /** Of a categorical predictor. */
  levels?: string[];
  centres: number[];
  scales: number[];
}

/** All that predictions need, and all that is saved. */
export interface Model {
  parts: string[];
  predictors: Predictor[];
  /** For the intercept and then each standardised term, one coefficient for each part. */
  standardisedCoefficients: number[][];
  /** How to read new rows from a table. It is saved and loaded as it is, and the regression does not look at it. */
  reading?: Json | undefined;
}

/** What cannot be relied on is null. */
export interface Coefficient {
  part: string;
  term: string;
  /** In the predictor's own units, against the reference part. */
  estimate: number;
  /** The sandwich (HC0) standard error, which `z` and `p` use. */
  se: number | null;
  /** From the Fisher information. It holds only if the data are as dispersed as the model says. */
  modelSe: number | null;
  z: number | null;
  p: number | null;
}

/** A part that is 0 throughout some group of rows, so that the likelihood has no maximum. */
export interface Separation {
  part: string;
  /** The terms whose coefficients for this part the data do not determine. */
  terms: string[];
}

export interface Fit extends Model {
  reference: string;
  /** `intercept`, then each numeric predictor's name and each `name=level`. */
  terms: string[];
  /** By part, without the reference, and then by term. */
  coefficients: Coefficient[];
  /** The sandwich covariance of the estimates, in their order and row-major. NaN where `se` is null. */
  covariance: Float64Array;
  /** The model-based covariance. NaN where `modelSe` is null. */
  modelCovariance: Float64Array;
  /** The estimates and their sandwich covariance against the commonest part. Tests use these, as a rare reference drowns the others' digits. */
  againstCommonest: { estimates: number[]; covariance: Float64Array };
  logLikelihood: number;
  /** The number of coefficients or, with a ridge, their effective number. */
  degreesOfFreedom: number;
  aic: number | null;
  bic: number | null;
  /** Those with a weight above 0. */
  rows: number;
  /** The weighted sum of each part's shares. */
  totals: number[];
  ridge: number;
  /** Newton steps. */
  steps: number;
  separation: Separation[];
  /** In words, why anything is null or unreliable. */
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
  /** The Wald test with the sandwich covariance. */
  wald: Test | null;
  /** The likelihood-ratio test, which like `modelSe` trusts the model's dispersion. */
  modelLikelihoodRatio: Test | null;
}

export interface Prediction<Values extends FloatArray> {
  /** K shares a row. */
  mean: Values;
  /** If the data have `x`. */
  logLikelihood: Values | undefined;
}
