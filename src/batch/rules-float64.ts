// The float64 quadrature rules. `npm run rules:float64` finds the constants, and checks them.
// The CPU's kernels import this file, so it is AssemblyScript as well as TypeScript.

/** A midpoint rule on the curve u(t) = j (rise t + flare t³) − (bend t² + curl t⁴), for t from 0 to 1. */
export class Float64Rule {
  /** It serves rows with up to so many present parts. */
  parts: number = 0;
  /** An even number up to 18, and no fewer than in the rule before. */
  nodes: number = 0;
  /** The shift of the curve's tip to the right, and then rise, flare, bend and curl. */
  curve: number[] = [];
  /** What each of those grows by for each unit of skew. */
  bySkew: number[] = [];
}

/**
 * With up to so many present parts, the curve starts from the top logit and is the same for every row. With more, it
 * starts from the saddle, and is in units of the integrand's width there.
 */
export const FIXED_PARTS: number = 14;

/** The search for the saddle stops within so many widths of it. */
export const NEAR_ENOUGH: number = 0.1;

/** The rules still hold if the skew, and the log of the width, are rounded to multiples of 1 / STEPS. */
export const STEPS: number = 16;

export const FLOAT64_RULES: Float64Rule[] = [
  { parts: 3, nodes: 12, curve: [5.1, 21.07, -1.22, 24.33, 6.16], bySkew: [0, 0, 0, 0, 0] },
  { parts: 8, nodes: 14, curve: [7.08, 25.05, -0.34, 26.03, 8.52], bySkew: [0, 0, 0, 0, 0] },
  { parts: 10, nodes: 14, curve: [8.36, 27.52, -0.37, 27.15, 8.68], bySkew: [0, 0, 0, 0, 0] },
  { parts: FIXED_PARTS, nodes: 16, curve: [9.22, 28.07, 3.4, 25.57, 12.67], bySkew: [0, 0, 0, 0, 0] },
  { parts: 32, nodes: 16, curve: [-0.16, 4.23, 3.57, 0.11, -4.5], bySkew: [3.52, 17.07, 3.97, 22.74, 14.04] },
  { parts: Infinity, nodes: 18, curve: [1.54, 11.47, 2.4, 0.28, -4.45], bySkew: [0.73, 6.42, 18.2, 19.08, 15.2] },
];
