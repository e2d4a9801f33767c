import type { Design, Values } from '../design/design.js';
import type { Moments } from '../links.js';
import type { Rows } from '../rows.js';
import type { Problem } from '../solver/problem.js';
import type { Limits } from '../types.js';
import type { Tested } from './null-residuals.js';
import type { Units } from './units.js';

/** A model at its maximum, with the rows that each kind of inference takes. Unless there are very many, each has them all. */
export interface Fitted {
  problem: Problem;
  design: Design;
  /** By part and then by term. */
  coefficients: Float64Array;
  /** The predictors and the variables in all the rows. */
  values: Values;
  variables: Values;
  /** Only a ridge lets such terms through. */
  isCollinear: boolean;
  /** The variables of the terms that separation leaves open. */
  separating: Set<number>;
  limits: Limits;
  /** For averages. */
  sample: { rows: Rows; moments: Moments };
  /** For sandwich errors. A cluster needs all its rows. `residuals` are times the weights. */
  residual: { rows: Rows; moments: Moments; units: Units; residuals: Float64Array };
  /** For each part, about the share of the rows that carry its residuals. */
  carrying: number[];
  /** For fitting the smaller models of score tests, and for those tests. */
  basis: Tested;
  tested: Tested;
}
