/**
 * The curve u(t) = j (rise t + flare t³) − (bend t² + curl t⁴), for t from 0 to 1, and the shift of its tip to the right.
 */
export type Curve = [shift: number, rise: number, flare: number, bend: number, curl: number];

/** A midpoint rule. `npm run rules:float64` finds the constants, and checks them. */
export interface Rule {
  /** It serves rows with up to so many present parts. */
  parts: number;
  /** An even number. */
  nodes: number;
  curve: Curve;
  /**
   * With this, the curve starts from the saddle, is in units of the integrand's width there, and grows by so much for
   * each unit of skew. Without it, the curve starts from the top logit, and is the same for every row.
   */
  bySkew?: Curve;
}

/** Rows with up to so many present parts have a fixed curve, and need no saddle. */
export const FIXED_PARTS = 14;
export const MAX_NODES = 18;

export const RULES: Rule[] = [
  { parts: 3, nodes: 12, curve: [5.1, 21.07, -1.22, 24.33, 6.16] },
  { parts: 8, nodes: 14, curve: [7.08, 25.05, -0.34, 26.03, 8.52] },
  { parts: 10, nodes: 14, curve: [8.36, 27.52, -0.37, 27.15, 8.68] },
  { parts: FIXED_PARTS, nodes: 16, curve: [9.22, 28.07, 3.4, 25.57, 12.67] },
  { parts: 32, nodes: 16, curve: [-0.16, 4.23, 3.57, 0.11, -4.5], bySkew: [3.52, 17.07, 3.97, 22.74, 14.04] },
  {
    parts: Infinity,
    nodes: MAX_NODES,
    curve: [1.54, 11.47, 2.4, 0.28, -4.45],
    bySkew: [0.73, 6.42, 18.2, 19.08, 15.2],
  },
];
