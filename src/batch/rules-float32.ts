// biome-ignore-all lint/suspicious/noApproximativeNumericConstant: a search found these numbers.

// The float32 quadrature rules, for the shaders and the CPU's kernels, which make this file AssemblyScript as well as
// TypeScript. `npm run rules:float32` searches for the constants, and writes the list of rules.

/** The search for the saddle stops when |Σw − 1| × width × (skew + LEAST_SKEW) is at most SADDLE_TOLERANCE. */
export const SADDLE_TOLERANCE: number = 0.07;
export const LEAST_SKEW: number = 0.15;

/** The contour's centre lies so many widths to the right of the saddle. */
export const CENTRE: number = 1.3;

/**
 * Z = Σ Re(weight × exp(z) / Π (z − eta)) over nodes z = centre + u.
 *
 * A rigid rule's centre is shift × Σw, with w taken at its trial shift, and its weights include exp(u). In the other
 * rules each constant is a multiple of the integrand's width at the saddle, plus a skewed multiple of width × skew.
 */
export class Float32Rule {
  /** The most parts that it is accurate for. */
  parts: number = 0;
  nodes: number = 0;
  /** Whether its nodes only move with the row. Those of the others also spread and bend. */
  rigid: boolean = false;
  trialShift: number = 0;
  shift: number = 0;
  /** The distance between the nodes' imaginary parts. */
  rise: number = 0;
  skewedRise: number = 0;
  nodeRe: number[] = [];
  skewedNodeRe: number[] = [];
  nodeIm: number[] = [];
  weightRe: number[] = [];
  skewedWeightRe: number[] = [];
  weightIm: number[] = [];
  skewedWeightIm: number[] = [];
}

/** Second moments need the last rule at any K. */
export function float32RuleFor(parts: number, secondOrder: boolean): Float32Rule {
  let index = secondOrder ? FLOAT32_RULES.length - 1 : 0;
  while (parts > FLOAT32_RULES[index].parts) index++;
  return FLOAT32_RULES[index];
}

export const FLOAT32_RULES: Float32Rule[] = [
  // Without rounding, log Z is within 1.7e-7 and a mean within 5.9e-7. The terms cancel 3.9-fold.
  {
    parts: 5,
    nodes: 5,
    rigid: true,
    rise: 0,
    skewedRise: 0,
    skewedNodeRe: [],
    skewedWeightRe: [],
    skewedWeightIm: [],
    trialShift: 3,
    shift: 3.792,
    nodeRe: [1.463, 1.211, 0.053, -2.145, -5.924],
    nodeIm: [0.775, 2.825, 5.223, 7.823, 10.73],
    weightRe: [1.75602568, -2.54683472, 0.8897229, -0.10238184, 0.0034342],
    weightIm: [1.56110856, 0.05861604, -0.46286494, 0.10438705, -0.0037491],
  },
  // Without rounding, log Z is within 3.7e-7 and a mean within 1.3e-6. The terms cancel 4.9-fold.
  {
    parts: 12,
    nodes: 6,
    rigid: true,
    rise: 0,
    skewedRise: 0,
    skewedNodeRe: [],
    skewedWeightRe: [],
    skewedWeightIm: [],
    trialShift: 6,
    shift: 7.476,
    nodeRe: [1.485, 1.086, 0.365, -1.198, -3.767, -7.864],
    nodeIm: [0.931, 2.73, 5.059, 7.92, 11.146, 14.842],
    weightRe: [1.16460934, -1.86698956, 0.89021116, -0.2139686, 0.02690633, -0.00082076],
    weightIm: [2.30520485, 0.35777178, -0.96887516, 0.2794567, -0.02134043, -0.0000419],
  },
  // Without rounding, log Z is within 3.0e-7 and a mean within 1.0e-6. The terms cancel 3.6-fold.
  {
    parts: 64,
    nodes: 6,
    rigid: false,
    trialShift: 0,
    shift: 0,
    nodeIm: [],
    rise: 0.709,
    skewedRise: 1.038,
    nodeRe: [-0.47, -0.354, -0.127, 0.209, 0.647, 1.077],
    skewedNodeRe: [0.926, 0.351, -0.872, -2.91, -6.036, -9.989],
    weightRe: [0.22567134, 0.2256367, 0.2261497, 0.2244504, 0.22689, 0.2364],
    skewedWeightRe: [0.33060906, 0.32975724, 0.3311413, 0.331095, 0.32094, 0.4135],
    weightIm: [-0.01860323, -0.05502531, -0.0893607, -0.1234465, -0.155684, -0.0872],
    skewedWeightIm: [0.09009355, 0.28005453, 0.5061271, 0.8087584, 1.17809, 1.299],
  },
  // Without rounding, log Z is within 2.1e-7 and a mean within 6.7e-7. The terms cancel 3.7-fold.
  {
    parts: 512,
    nodes: 7,
    rigid: false,
    trialShift: 0,
    shift: 0,
    rise: 0.819,
    skewedRise: 0.835,
    nodeRe: [-0.391, -0.285, -0.081, 0.21, 0.545, 0.81, 1.004],
    skewedNodeRe: [0.918, 0.481, -0.456, -1.99, -4.44, -7.816, -10.785],
    nodeIm: [],
    weightRe: [0.26072097, 0.2605333, 0.26147378, 0.2588053, 0.261867, 0.26423, 0.187],
    skewedWeightRe: [0.26616084, 0.2641606, 0.27011731, 0.2561498, 0.291789, 0.1561, 0.687],
    weightIm: [-0.01698983, -0.05010169, -0.0793288, -0.102512, -0.109178, -0.0316, -0.201],
    skewedWeightIm: [0.06881132, 0.21307584, 0.3866141, 0.6102076, 0.957795, 1.0725, 1.122],
  },
  // Without rounding, log Z is within 1.5e-7 and a mean within 4.5e-7. The terms cancel 2.6-fold.
  {
    parts: 65536,
    nodes: 8,
    rigid: false,
    trialShift: 0,
    shift: 0,
    nodeIm: [],
    rise: 0.723,
    skewedRise: 0.771,
    nodeRe: [-0.502, -0.434, -0.319, -0.193, -0.064, 0.129, 0.315, 0.774],
    skewedNodeRe: [0.67, 0.232, -0.683, -2.163, -4.363, -7.083, -10.283, -11.973],
    weightRe: [0.23010984, 0.2302384, 0.2299381, 0.2305524, 0.22881, 0.234, 0.227, 0.263],
    skewedWeightRe: [0.24556585, 0.24488294, 0.2464045, 0.2445427, 0.242034, 0.286, -0.156, 0.99],
    weightIm: [-0.01144616, -0.03074806, -0.04026826, -0.0391586, -0.047142, -0.0739, -0.04, -0.49],
    skewedWeightIm: [0.06904499, 0.21199715, 0.37422434, 0.579161, 0.813407, 0.8958, 0.929, 0.96],
  },
];
