import type { FloatArray } from '../batch/types.js';
import { contourFor, STRIDE } from './nodes.js';
import { Denominator } from './product.js';
import { FIXED_PARTS, MAX_NODES } from './rules.js';
import { Saddle } from './saddle.js';
import { scratchOf } from './scratch.js';
import { sumOverNodes } from './terms.js';

/** The midpoint rule for Z = ∮ exp(z) / Π (z − eta) dz / 2πj. One set of terms gives log Z and every mean. */
export class RowSolver {
  /** The sum of the real parts of the terms, for the row last solved. */
  integral = 0.5;
  /** How far right of its top logit the contour passes. */
  shift = 0.5;
  nodes: number[] = [];
  /** A complex number at each node. */
  readonly terms = scratchOf(STRIDE * MAX_NODES);
  readonly parts: number;
  readonly denominator: Denominator;
  readonly sums: number[];
  private readonly saddle = new Saddle();

  constructor(parts: number) {
    this.parts = parts;
    this.denominator = new Denominator(parts);
    this.sums = scratchOf(parts);
  }

  solve(gaps: Float64Array): void {
    const { saddle, denominator } = this;
    saddle.find(gaps, FIXED_PARTS);
    const { shift, nodes } = contourFor(saddle);
    this.nodes = nodes;
    this.shift = saddle.shift + shift;
    denominator.weigh(gaps, this.shift);
    this.integral = denominator.writeTerms(nodes, this.terms);
  }

  /** log Z − top, of the row last solved. */
  logAboveTop(): number {
    return this.shift - this.denominator.logSpans + Math.log(this.integral / this.denominator.spans);
  }

  /** The means of the row last solved. */
  writeMeans(means: FloatArray, start: number): void {
    const { sums, parts } = this;
    const { weights } = this.denominator;
    const scale = 1 / this.integral;
    sumOverNodes(this.nodes, this.terms, weights, sums, 0, parts);
    for (let i = 0; i < parts; i++) means[start + i] = Math.min(1, weights[i] * sums[i] * scale);
  }
}
