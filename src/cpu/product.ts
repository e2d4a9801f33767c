import { STRIDE } from './nodes.js';
import { scratchOf } from './scratch.js';

/** Π (shift + gap) is brought back by this factor, a power of two, when it passes it. */
const RESCALE = 2 ** 256;

/** The product of so many factors 1 + w u, and its square, stay inside the range of float64. */
const BLOCK_PARTS = 256;
/** A product within this factor of 1 is not rescaled, which would cost a fixed curve some of its accuracy. */
const SAFE_SIZE = 1e20;

/** The denominator of the integrand at a node u: Π (shift + gap) × Π (1 + w u). */
export class Denominator {
  /** w = 1 / (shift + gap), padded with zeros to whole quads. */
  readonly weights: number[];
  /** Π (shift + gap) is spans × exp(logSpans). */
  spans = 0.5;
  logSpans = 0.5;
  /** For each four parts, the coefficients of u, u², u³ and u⁴ in the product of their factors. */
  private readonly coefficients: number[];

  constructor(parts: number) {
    this.weights = scratchOf((parts + 3) & ~3);
    this.coefficients = scratchOf((parts + 3) & ~3);
  }

  weigh(gaps: Float64Array, shift: number): void {
    const { weights, coefficients } = this;
    let spans = 1;
    let rescalings = 0;
    for (let i = 0; i < gaps.length; i++) {
      const span = shift + gaps[i];
      weights[i] = 1 / span;
      if (span < Infinity) spans *= span;
      if (spans > RESCALE) {
        spans /= RESCALE;
        rescalings++;
      }
    }
    this.spans = spans;
    this.logSpans = rescalings * 256 * Math.LN2;
    for (let at = 0; at < weights.length; at += 4) {
      const leftSum = weights[at] + weights[at + 1];
      const rightSum = weights[at + 2] + weights[at + 3];
      const leftPair = weights[at] * weights[at + 1];
      const rightPair = weights[at + 2] * weights[at + 3];
      coefficients[at] = leftSum + rightSum;
      coefficients[at + 1] = leftSum * rightSum + leftPair + rightPair;
      coefficients[at + 2] = leftSum * rightPair + rightSum * leftPair;
      coefficients[at + 3] = leftPair * rightPair;
    }
  }

  /** Fills `terms` with c = exp(u) du / (πj Π (1 + w u)) at each node, and returns Σ Re c. */
  writeTerms(nodes: number[], terms: number[]): number {
    const { coefficients } = this;
    let integral = 0;
    for (let node = 0; node < nodes.length; node += STRIDE) {
      const uRe = nodes[node];
      const uIm = nodes[node + 1];
      const norm = nodes[node + 6];
      const twiceReal = uRe + uRe;
      let decay = nodes[node + 7];
      // Starting from the reciprocal of the numerator saves a multiplication.
      let re = nodes[node + 4];
      let im = nodes[node + 5];
      for (let at = 0, logDecay = uRe; ; ) {
        for (const end = Math.min(at + BLOCK_PARTS, coefficients.length); at < end; at += 4) {
          // Reducing by u² = 2 Re(u) u − |u|² keeps the arithmetic real.
          const fourth = coefficients[at + 3];
          const third = coefficients[at + 2] + twiceReal * fourth;
          const second = coefficients[at + 1] - norm * fourth + twiceReal * third;
          const first = coefficients[at] - norm * third + twiceReal * second;
          const factorRe = 1 + (first * uRe - norm * second);
          const factorIm = first * uIm;
          const nextRe = re * factorRe - im * factorIm;
          im = re * factorIm + im * factorRe;
          re = nextRe;
        }
        if (at === coefficients.length) break;
        // Over many blocks the product and exp(Re u) both leave the range, though their quotient does not.
        const size = Math.abs(re) + Math.abs(im);
        if (size > 1 / SAFE_SIZE && size < SAFE_SIZE) continue;
        re /= size;
        im /= size;
        logDecay -= Math.log(size);
        decay = Math.exp(logDecay);
      }
      const scale = decay / (re * re + im * im);
      const termRe = scale * re;
      terms[node + 1] = -scale * im;
      terms[node] = termRe;
      integral += termRe;
    }
    return integral;
  }
}
