import type { FloatArray } from '../batch/types.js';
import type { RowSolver } from './contour.js';
import { STRIDE } from './nodes.js';
import { MAX_NODES } from './rules.js';
import { scratchOf } from './scratch.js';
import { sumOverNodes } from './terms.js';

/** The second moments of the row that a solver solved last. shaders/lib/moments.wgsl has the formulas. */
export class Moments {
  private readonly solver: RowSolver;
  private readonly weights: number[];
  private readonly byPart: number[];
  /** What a part adds to its own entry of Σ v, beyond a covariance with another part like it. */
  private readonly own: number[];
  /** A complex number at each node. */
  private readonly sums = scratchOf(STRIDE * MAX_NODES);

  constructor(solver: RowSolver) {
    this.solver = solver;
    this.weights = solver.denominator.weights;
    this.byPart = solver.sums;
    this.own = scratchOf(solver.parts);
  }

  writeVariances(out: FloatArray, start: number, step: number): void {
    const { weights, byPart } = this;
    const { nodes, terms, parts, integral } = this.solver;
    const top = this.topPart();
    sumOverNodes(nodes, terms, weights, byPart, 0, parts);
    for (let i = 0; i < parts; i++) {
      const ratio = byPart[i] / integral;
      const square = this.addToSums(i, i === top ? 0 : -1);
      out[start + i * step] = weights[i] * weights[i] * (2 * square - ratio * ratio);
    }
    this.crossWithParts(top, top + 1);
    out[start + top * step] = Math.max(0, byPart[top]);
  }

  writeCovariance(out: FloatArray, start: number): void {
    const { parts } = this.solver;
    this.writeVariances(out, start, parts + 1);
    for (let i = 0; i < parts - 1; i++) {
      this.addToSums(i, 1);
      this.crossWithParts(i + 1, parts);
      for (let k = i + 1; k < parts; k++) {
        out[start + i * parts + k] = this.byPart[k];
        out[start + k * parts + i] = this.byPart[k];
      }
    }
  }

  /** Returns vᵀ Σ v. */
  writeProduct(vector: FloatArray, from: number, out: FloatArray, start: number): number {
    const { weights, byPart, own } = this;
    const { parts } = this.solver;
    const atTop = vector[from + this.topPart()];
    for (let i = 0; i < parts; i++) {
      const centred = vector[from + i] - atTop;
      own[i] = weights[i] * weights[i] * centred * this.addToSums(i, centred);
    }
    this.crossWithParts(0, parts);
    let quadratic = 0;
    for (let i = 0; i < parts; i++) {
      out[start + i] = own[i] + byPart[i];
      quadratic += (vector[from + i] - atTop) * (own[i] + byPart[i]);
    }
    return quadratic;
  }

  private topPart(): number {
    return this.weights.indexOf(1 / this.solver.shift);
  }

  /** Adds a part's w² g, times a value, to the sums. Returns its Σ Re(c g²), which shares the divisions. */
  private addToSums(part: number, value: number): number {
    const { nodes, terms, integral } = this.solver;
    const { sums } = this;
    const w = this.weights[part];
    const factor = w * w * value;
    let square = 0;
    for (let node = 0; node < nodes.length; node += STRIDE) {
      const re = 1 + w * nodes[node];
      const im = w * nodes[node + 1];
      const scale = 1 / (re * re + im * im);
      sums[node] += factor * scale * re;
      sums[node + 1] -= factor * scale * im;
      square += (terms[node] * (re * re - im * im) + 2 * terms[node + 1] * re * im) * scale * scale;
    }
    return square / integral;
  }

  /** Turns the sums into their covariance with each of these parts, in `byPart`, and clears them. */
  private crossWithParts(first: number, end: number): void {
    const { nodes, terms, integral } = this.solver;
    const { sums, weights, byPart } = this;
    this.multiplySums(nodes);
    let centre = 0;
    for (let node = 0; node < nodes.length; node += STRIDE) {
      centre += sums[node] * terms[node] - sums[node + 1] * terms[node + 1];
    }
    for (let node = 0; node < nodes.length; node += STRIDE) sums[node] -= centre / integral;
    this.multiplySums(nodes);
    this.multiplySums(terms);
    sumOverNodes(nodes, sums, weights, byPart, first, end);
    for (let i = first; i < end; i++) byPart[i] *= (weights[i] * weights[i]) / integral;
    for (let node = 0; node < nodes.length; node += STRIDE) sums[node] = sums[node + 1] = 0;
  }

  private multiplySums(factors: number[]): void {
    const { sums } = this;
    for (let node = 0; node < this.solver.nodes.length; node += STRIDE) {
      const re = sums[node];
      const im = sums[node + 1];
      sums[node] = re * factors[node] - im * factors[node + 1];
      sums[node + 1] = re * factors[node + 1] + im * factors[node];
    }
  }
}
