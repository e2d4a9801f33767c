import type { ArrowFactor, ArrowMatrix } from '../arrow.js';
import type { Context } from '../context.js';
import type { Link } from '../types.js';

/** What stays the same while a model is fitted to one or another set of rows. */
export interface Problem {
  context: Context;
  link: Link;
  /** The objective loses ridge / 2 × the squares of each term's slopes about their mean over the parts. */
  ridge: number;
  /**
   * Steps are solved for in the terms that this factor whitens, where a year and its square are no longer nearly collinear.
   * The coefficients of the terms that it drops stay 0. With a ridge it is the identity.
   */
  whitening: ArrowFactor;
  /** The commonest part, whose coefficients stay 0. */
  anchor: number;
  maxSteps: number;
}

/** The ridge's gradient at these coefficients. Half its product with them is the penalty. */
export function ridgeGradient({ ridge, whitening }: Problem, coefficients: Float64Array): Float64Array {
  if (ridge === 0) return new Float64Array(coefficients.length);
  const { size, intercept } = whitening.layout;
  const means = new Float64Array(size);
  for (let at = 0; at < coefficients.length; at++) means[at % size] += (coefficients[at] * size) / coefficients.length;
  return coefficients.map((value, at) => (at % size === intercept ? 0 : ridge * (value - means[at % size])));
}

export function addRidge(matrix: ArrowMatrix, ridge: number): ArrowMatrix {
  const { size, intercept } = matrix.layout;
  for (let term = 0; term < size && ridge > 0; term++) if (term !== intercept) matrix.addToDiagonal(term, ridge);
  return matrix;
}

/** Takes each part's coefficients from the whitened terms to the model's, and makes the anchor's 0. */
export function unwhiten({ whitening, anchor }: Problem, coefficients: Float64Array): Float64Array {
  const { size } = whitening.layout;
  for (let start = 0; start < coefficients.length; start += size)
    whitening.backward(coefficients.subarray(start, start + size));
  return coefficients.map((value, at) => value - coefficients[anchor * size + (at % size)]);
}
