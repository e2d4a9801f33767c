// The nodes of a rule, as src/cpu/kernels/lib/place-float64.ts places them, in the form that the search works on.
import type { Float64Rule } from '../../src/batch/rules-float64.js';

/** The numbers for each node. */
export const STRIDE = 4;

/** A rule at one width and skew. */
export interface Contour {
  shift: number;
  /** For each node: u and πj / (exp(j Im u) du), each as two numbers. */
  nodes: number[];
}

export function contourOf({ nodes: count, curve, bySkew }: Float64Rule, width: number, skew: number): Contour {
  const [shift, rise, flare, bend, curl] = curve.map((value, i) => width * (value + skew * bySkew[i]));
  const nodes = [];
  for (let node = 0; node < count; node++) {
    const t = (node + 0.5) / count;
    const re = -t * t * (bend + curl * t * t);
    const im = t * (rise + flare * t * t);
    const stepRe = (rise + 3 * flare * t * t) / count / Math.PI;
    const stepIm = (t * (2 * bend + 4 * curl * t * t)) / count / Math.PI;
    const turnedRe = Math.cos(im) * stepRe - Math.sin(im) * stepIm;
    const turnedIm = Math.cos(im) * stepIm + Math.sin(im) * stepRe;
    const size = stepRe * stepRe + stepIm * stepIm;
    nodes.push(re, im, turnedRe / size, -turnedIm / size);
  }
  return { shift, nodes };
}
