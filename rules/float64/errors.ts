// What src/cpu computes, for a row of levels at a cost that does not grow with K, and how far off a rule leaves it.

import type { Levels } from '../../harness/hard-rows.js';
import type { Random } from '../../harness/random.js';
import { FIXED_PARTS, NEAR_ENOUGH, type Float64Rule as Rule, STEPS } from '../../src/batch/rules-float64.js';
import { type Contour, contourOf, STRIDE } from './contour.js';

/** So long and fine that rounding is its only error. */
const EXACT: Rule = { parts: Infinity, nodes: 200, curve: [1.5, 60, 0, 0, 0], bySkew: [0, 0, 0, 48, 0] };

// KL is bounded on a scale that a single mean can set, so the means get no more room past K = 1,024.
const [SCALAR_BOUND, MEAN_BOUND, SECOND_BOUND] = [1e-13, 1e-11, 1e-10];

interface Place {
  shift: number;
  width: number;
  skew: number;
}

interface Solution {
  /** log Z − top, less the part of it that no rule changes. */
  logRest: number;
  means: number[];
  variances: number[];
  /** Between two different parts. */
  covariances: number[][];
  /** Σ |c| / Σ Re c, which multiplies the rounding errors. */
  cancellation: number;
}

export interface Case extends Levels {
  place: Place;
  exact: Solution;
}

const sumOver = (counts: number[], term: (level: number) => number): number =>
  counts.reduce((sum, count, level) => sum + count * term(level), 0);

/** Where a search may stop: at the saddle, or so many widths short of it. */
function placeShortOfSaddle({ gaps, counts }: Levels, short: number): Place {
  for (let shift = 1; ;) {
    const [first, second, third] = [1, 2, 3].map((power) => sumOver(counts, (i) => (shift + gaps[i]) ** -power));
    const width = second ** -0.5;
    const surplus = (first - 1) * width - short;
    if (surplus < 1e-3) return { shift, width, skew: third * width ** 3 };
    shift += (surplus * width) / 2;
  }
}

function solve({ gaps, counts }: Levels, saddle: number, shift: number, { nodes }: Contour): Solution {
  const weights = gaps.map((gap) => 1 / (shift + gap));
  const zeros = (): number[] => gaps.map(() => 0);
  const [gRe, gIm, firsts, squares, hs] = [zeros(), zeros(), zeros(), zeros(), zeros()];
  const crosses = gaps.map(zeros);
  let integral = 0;
  let magnitude = 0;
  for (let at = 0; at < nodes.length; at += STRIDE) {
    const [uRe, uIm, firstRe, firstIm] = [nodes[at], nodes[at + 1], nodes[at + 2], nodes[at + 3]];
    let logSize = uRe;
    let angle = 0;
    for (let a = 0; a < gaps.length; a++) {
      const [re, im] = [weights[a] * uRe, weights[a] * uIm];
      const excess = re * (2 + re) + im * im;
      logSize -= (counts[a] * Math.log1p(excess)) / 2;
      angle -= counts[a] * Math.atan2(im, 1 + re);
      gRe[a] = (1 + re) / (1 + excess);
      gIm[a] = -im / (1 + excess);
    }
    const [size, cos, sin] = [Math.exp(logSize) / (firstRe ** 2 + firstIm ** 2), Math.cos(angle), Math.sin(angle)];
    const cRe = size * (cos * firstRe + sin * firstIm);
    const cIm = size * (sin * firstRe - cos * firstIm);
    integral += cRe;
    magnitude += Math.sqrt(cRe * cRe + cIm * cIm);
    for (let a = 0; a < gaps.length; a++) {
      const [re, im] = [cRe * gRe[a] - cIm * gIm[a], cRe * gIm[a] + cIm * gRe[a]];
      const [hRe, hIm] = [re * uRe - im * uIm, re * uIm + im * uRe];
      firsts[a] += re;
      squares[a] += re * gRe[a] - im * gIm[a];
      hs[a] += hRe;
      for (let b = 0; b < gaps.length; b++) {
        crosses[a][b] += hRe * (gRe[b] * uRe - gIm[b] * uIm) - hIm * (gRe[b] * uIm + gIm[b] * uRe);
      }
    }
  }
  const means = weights.map((w, a) => (w * firsts[a]) / integral);
  const variances = weights.map((w, a) => (2 * w * w * squares[a]) / integral - means[a] ** 2);
  const covariances = crosses.map((row, a) =>
    row.map((cross, b) => ((weights[a] * weights[b]) ** 2 * (cross - (hs[a] * hs[b]) / integral)) / integral),
  );
  variances[0] = -sumOver(counts.with(0, counts[0] - 1), (b) => covariances[0][b]);
  const moved = shift - saddle;
  const logRest = moved + Math.log(integral) - sumOver(counts, (a) => Math.log1p(moved / (saddle + gaps[a])));
  return { logRest, means, variances, covariances, cancellation: magnitude / Math.abs(integral) };
}

export function caseOf(levels: Levels, random: Random): Case {
  const { shift, width, skew } = placeShortOfSaddle(levels, NEAR_ENOUGH * Math.round(random.uniform(0, 2)) * 0.5);
  const contour = contourOf(EXACT, width, skew);
  const place = {
    shift,
    width: width * Math.exp(random.uniform(-0.5, 0.5) / STEPS),
    skew: Math.round(STEPS * skew) / STEPS,
  };
  return { ...levels, place, exact: solve(levels, shift, shift + contour.shift, contour) };
}

/** The worst of a row's errors, each as a fraction of its bound. */
export function errorOf(row: Case, rule: Rule): number {
  const { gaps, counts, place, exact } = row;
  const follows = rule.parts > FIXED_PARTS;
  const contour = contourOf(rule, follows ? place.width : 1, place.skew);
  const found = solve(row, place.shift, contour.shift + (follows ? place.shift : 0), contour);
  const parts = sumOver(counts, () => 1);
  const rounding = (found.cancellation * Number.EPSILON * (1 + parts / 64)) / 2;
  const logSize = Math.abs(exact.logRest + place.shift - sumOver(counts, (a) => Math.log(place.shift + gaps[a])));
  const logError = found.logRest - exact.logRest;
  const meanGap = sumOver(counts, (a) => gaps[a] * exact.means[a]);
  const entropyError = logError + sumOver(counts, (a) => gaps[a] * (found.means[a] - exact.means[a]));
  const errors = [
    // An offset can halve the scale of log Z.
    (Math.abs(logError) + rounding) / (SCALAR_BOUND * Math.max(1, logSize / 2)),
    (Math.abs(entropyError) + rounding) / (SCALAR_BOUND * Math.max(1, logSize, meanGap)),
    // KL turns to its series at a value that leaves log Z this much room.
    Math.abs(logError) / (2 * MEAN_BOUND * Math.sqrt(Math.max(1, logSize))),
  ];
  for (const [a, variance] of exact.variances.entries()) {
    errors.push((Math.abs(found.means[a] / exact.means[a] - 1) + rounding) / MEAN_BOUND);
    if (parts === 1) continue;
    errors.push(Math.abs(found.variances[a] / variance - 1) / SECOND_BOUND);
    for (const [b, covariance] of exact.covariances[a].entries()) {
      // In a product with a vector, the errors of a level's parts add up.
      const others = counts[b] - Number(a === b);
      const scale = Math.sqrt((variance * exact.variances[b]) / others);
      errors.push(Math.abs(found.covariances[a][b] - covariance) / scale / SECOND_BOUND);
    }
  }
  const worst = Math.max(...errors);
  return Number.isNaN(worst) ? Infinity : worst;
}
