// Newton's steps by conjugate gradients, in time linear in the parts, with each part's own block as the preconditioner.
import type { ArrowFactor } from '../arrow.js';
import type { Moments } from '../links.js';
import { addTransposed, gramOf, type Rows, times } from '../rows.js';
import { addMultiple, dot, indexOfLargest, rowOf } from '../vectors.js';
import { addRidge, type Problem, ridgeGradient, unwhiten } from './problem.js';

/** Where the other terms leave less than this share of one's information, rounding has most of its digits. */
const SINGULAR = 1e-14;
const MAX_ITERATIONS = 300;

/**
 * Minus the objective's Hessian. Among the parts other than a row's largest, the means' derivatives are taken as a diagonal
 * matrix less u uᵀ. That is exact under the logit link. Under the canonical link u is chosen to match every variance, which
 * is exact for up to three parts and close for more.
 */
export class Curvature {
  singular = false;
  private readonly problem: Problem;
  /** With whitened terms. */
  private readonly rows: Rows;
  private readonly slope: Float64Array;
  private readonly tops: Int32Array;
  private readonly u: Float64Array;
  private readonly blocks: ArrowFactor[] = [];

  private constructor(problem: Problem, rows: Rows, { mean, slope }: Moments) {
    const { parts, length } = rows;
    this.problem = problem;
    this.rows = rows;
    this.slope = slope;
    this.tops = new Int32Array(length).map((_, row) => indexOfLargest(mean, row * parts, parts));
    this.u = problem.link === 'logit' ? mean : new Float64Array(mean.length);
    for (let row = 0, start = 0; row < length && problem.link === 'canonical'; row++, start += parts) {
      const top = start + this.tops[row];
      let sum = 0;
      let pairs = 0;
      for (let at = start; at < start + parts; at++) {
        if (at === top) continue;
        pairs += 2 * sum * slope[at];
        sum += slope[at];
      }
      const scale = pairs > 0 ? Math.sqrt(Math.min(1 / sum, Math.max(0, (sum - slope[top]) / pairs))) : 0;
      for (let at = start; at < start + parts; at++) this.u[at] = scale * slope[at];
    }
  }

  static async of(problem: Problem, whitenedRows: Rows, moments: Moments): Promise<Curvature> {
    const curvature = new Curvature(problem, whitenedRows, moments);
    const { parts, length, weights } = whitenedRows;
    const [fixed, own] = [problem.whitening.dropped().length, new Float64Array(length)];
    for (let part = 0; part < parts; part++) {
      for (let row = 0; row < length; row++) own[row] = weights[row] * moments.slope[row * parts + part];
      const block = addRidge(gramOf(whitenedRows, own), problem.ridge * (1 - 1 / parts)).factor(SINGULAR);
      curvature.blocks.push(block);
      curvature.singular ||= block.dropped().length > fixed;
      await problem.context.pause();
    }
    return curvature;
  }

  /** Turns changes in the rows' linear predictors into those in their means, in place. */
  meanChanges(changes: Float64Array, weights?: Float64Array): Float64Array {
    const { slope, u, tops } = this;
    const { parts, length } = this.rows;
    for (let row = 0, start = 0; row < length; row++, start += parts) {
      const top = start + tops[row];
      const atTop = changes[top];
      const weight = weights ? weights[row] : 1;
      let along = 0;
      for (let at = start; at < start + parts; at++) {
        changes[at] -= atTop;
        along += u[at] * changes[at];
      }
      let sum = 0;
      for (let at = start; at < start + parts; at++) {
        if (at === top) continue;
        changes[at] = weight * (slope[at] * changes[at] - u[at] * (along - u[at] * changes[at]));
        sum += changes[at];
      }
      changes[top] = -sum;
    }
    return changes;
  }

  /** The step for this gradient, to within `tolerance` of its length, and each part's squared distance from its own maximum. */
  async solve(gradient: Float64Array, tolerance: number): Promise<{ change: Float64Array; distances: number[] }> {
    const { problem, rows } = this;
    const { size } = rows.layout;
    const residual = gradient.slice();
    // No step can answer a gradient whose parts do not add up to 0, as rounding leaves them.
    const anchor = rowOf(residual, problem.anchor, size).fill(0);
    for (let part = 0; part < rows.parts; part++)
      if (part !== problem.anchor) addMultiple(anchor, -1, problem.whitening.forward(rowOf(residual, part, size)));

    const change = new Float64Array(residual.length);
    let preconditioned = this.precondition(residual);
    const distances = this.blocks.map((_, part) => dot(rowOf(residual, part, size), rowOf(preconditioned, part, size)));
    let direction = preconditioned;
    let left = dot(residual, preconditioned);
    for (let count = 0, enough = tolerance ** 2 * left; left > enough && count < MAX_ITERATIONS; count++) {
      const changes = this.meanChanges(times(rows, direction), rows.weights);
      const product = addTransposed(rows, changes, ridgeGradient(problem, direction));
      const share = left / dot(direction, product);
      if (!(share > 0 && share < Infinity)) break;
      addMultiple(change, share, direction);
      addMultiple(residual, -share, product);
      preconditioned = this.precondition(residual);
      const [previous, last] = [left, direction];
      left = dot(residual, preconditioned);
      direction = preconditioned.slice();
      addMultiple(direction, left / previous, last);
      await problem.context.pause();
    }
    // A rare part hardly counts in the iterations, and its own block finishes it.
    addMultiple(change, 1, preconditioned);
    return { change: unwhiten(problem, change), distances };
  }

  private precondition(residual: Float64Array): Float64Array {
    const solved = residual.slice();
    for (const [part, block] of this.blocks.entries()) block.solve(rowOf(solved, part, block.layout.size));
    return solved;
  }
}
