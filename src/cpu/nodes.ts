import { RULES, type Rule } from './rules.js';
import type { Saddle } from './saddle.js';

/** Every array with numbers for each node keeps them this far apart, so that one index serves them all. */
export const STRIDE = 8;

/** Rows share their nodes if their skews, and the logs of their widths, round to the same multiples of 1 / STEPS. */
export const STEPS = 16;

/** A rule at one width and skew. */
export interface Contour {
  shift: number;
  /** For each node: u, 1 / u and πj / (exp(j Im u) du), each as two numbers, then |u|² and exp(Re u). */
  nodes: number[];
}

/** Filled as rows need them, so that a row takes no sine, cosine or exponential. A few megabytes at most. */
const contours: Contour[][] = [];

export function contourOf({ nodes: count, curve, bySkew }: Rule, width: number, skew: number): Contour {
  const [shift, rise, flare, bend, curl] = curve.map((value, i) => width * (value + skew * (bySkew?.[i] ?? 0)));
  const nodes = [];
  for (let node = 0; node < count; node++) {
    const t = (node + 0.5) / count;
    const re = -t * t * (bend + curl * t * t);
    const im = t * (rise + flare * t * t);
    const norm = re * re + im * im;
    const stepRe = (rise + 3 * flare * t * t) / count / Math.PI;
    const stepIm = (t * (2 * bend + 4 * curl * t * t)) / count / Math.PI;
    const turnedRe = Math.cos(im) * stepRe - Math.sin(im) * stepIm;
    const turnedIm = Math.cos(im) * stepIm + Math.sin(im) * stepRe;
    const size = stepRe * stepRe + stepIm * stepIm;
    nodes.push(re, im, re / norm, -im / norm, turnedRe / size, -turnedIm / size, norm, Math.exp(re));
  }
  return { shift, nodes };
}

export function contourFor({ present, width, skew }: Saddle): Contour {
  let index = 0;
  while (present > RULES[index].parts) index++;
  const rule = RULES[index];
  const widthSteps = rule.bySkew ? (STEPS * Math.log(width) + 0.5) | 0 : 0;
  const skewSteps = rule.bySkew ? (STEPS * skew + 0.5) | 0 : 0;
  const key = widthSteps * RULES.length + index;
  contours[key] ??= [];
  contours[key][skewSteps] ??= contourOf(rule, Math.exp(widthSteps / STEPS), skewSteps / STEPS);
  return contours[key][skewSteps];
}
