// How a rule's constants place its nodes for a row, as shaders/lib/contour/saddle.wgsl does, and the errors that follow.
import { CENTRE, LEAST_SKEW, type Float32Rule as Rule, SADDLE_TOLERANCE } from '../../src/batch/rules-float32.js';
import type { Residual } from './fit.js';
import { integrandsAt, powerSum, type Row } from './rows.js';

/** An error in log Z counts for so much more than one in a mean, as its bound is tighter. */
export const LOG_Z_WEIGHT = 2.5;

/** About what float32 loses for each unit of the terms' size over their sum. */
export const ROUNDING = 1.2e-7;

export const KINDS = ['log Z', 'mean', 'cancellation'] as const;

/** A rigid rule's centre is a multiple of Σw at this shift. */
export function trialShift({ parts }: Rule): number {
  return Math.round(1.5 + parts / 3);
}

/**
 * A rule's constants are a head, and then for each node its real part, the real and imaginary parts of its weight, and in a
 * rigid rule its imaginary part. In the other rules each is two numbers: the multiples of width and of width × skew.
 */
export function layoutOf({ rigid }: Rule): { head: number; perNode: number } {
  return rigid ? { head: 1, perNode: 4 } : { head: 2, perNode: 6 };
}

/** The midpoint rule on a parabola. */
export function firstGuess(rule: Rule): Float64Array {
  const [rise, bend] = rule.rigid ? [1.8, 0.3] : rule.nodes < 7 ? [1.2, 0.25] : [1.1, 0.14];
  const nodes = Array.from({ length: rule.nodes }, (_, n) => {
    const t = n + 0.5;
    const [re, weightRe, weightIm] = [-bend * t * t, rise / Math.PI, (2 * bend * t) / Math.PI];
    return rule.rigid ? [1.5 + re, weightRe, weightIm, rise * t] : [0, re, weightRe, 0, 0, weightIm];
  });
  return Float64Array.from([...(rule.rigid ? [0.7 * trialShift(rule)] : [rise, 0]), ...nodes.flat()]);
}

/** A sum of multiples of the constants. */
type Form = [constant: number, multiple: number][];

export interface Placed {
  row: Row;
  centre: number;
  /** For each node: its real part less the centre, its imaginary part, and those of its weight. */
  nodes: Form[][];
}

export function place(rule: Rule, row: Row): Placed {
  const { head, perNode } = layoutOf(rule);
  const forms = (of: (at: number, t: number) => Form[]): Form[][] =>
    Array.from({ length: rule.nodes }, (_, n) => of(head + perNode * n, n + 0.5));
  if (rule.rigid) {
    const sum = powerSum(row.levels, trialShift(rule), 1);
    const one = (at: number, multiple = 1): Form => [[at, multiple]];
    return {
      row,
      centre: 0,
      nodes: forms((at) => [[...one(at), ...one(0, sum)], one(at + 3), one(at + 1), one(at + 2)]),
    };
  }
  const stop = row.saddle + (row.luck[0] * row.width * SADDLE_TOLERANCE) / (row.skew + LEAST_SKEW);
  const [first, second, third] = [1, 2, 3].map((power) => powerSum(row.levels, stop, power));
  const step = (first * (first - 1)) / second;
  const width = (1 + (step * third) / second) / Math.sqrt(second) + row.luck[1] / 300;
  const both = (at: number, times = 1): Form => [
    [at, times * width],
    [at + 1, (times * width * third) / second ** 1.5],
  ];
  return {
    row,
    centre: stop + step + CENTRE * width,
    nodes: forms((at, t) => [both(at), both(0, t), both(at + 2), both(at + 4)]),
  };
}

function sumOf(form: Form, constants: Float64Array): number {
  let sum = 0;
  for (const term of form) sum += constants[term[0]] * term[1];
  return sum;
}

/** Adds slopes with respect to a node's forms to those with respect to the constants. */
function addSlopes(slopes: number[], forms: Form[], scale: number, byForm: number[]): void {
  for (let i = 0; i < forms.length; i++) for (const term of forms[i]) slopes[term[0]] += scale * byForm[i] * term[1];
}

/** The errors of log Z and of each level's mean, and what rounding may add to them. */
export function errorsOf({ row, centre, nodes }: Placed, constants: Float64Array, withSlopes: boolean): Residual[] {
  const start = (kind: number): Residual => ({
    kind,
    value: 0,
    slopes: withSlopes ? new Array(constants.length).fill(0) : [],
  });
  const ratios = [start(0), ...row.levels.map(() => start(1))];
  const size = start(2);
  for (const forms of nodes) {
    const values = integrandsAt(row, centre + sumOf(forms[0], constants), sumOf(forms[1], constants));
    const re = sumOf(forms[2], constants);
    const im = sumOf(forms[3], constants);
    for (let i = 0; i < ratios.length; i++) {
      ratios[i].value += (re * values[4 * i] - im * values[4 * i + 1]) / row.exact[i];
      if (!withSlopes) continue;
      const [a, b, c, d] = values.slice(4 * i);
      addSlopes(ratios[i].slopes, forms, 1 / row.exact[i], [re * c - im * d, -re * d - im * c, a, -b]);
    }
    const weight = (re * re + im * im) / row.exact[0] ** 2;
    const norm = values[0] ** 2 + values[1] ** 2;
    size.value += weight * norm;
    if (!withSlopes) continue;
    const [a, b, c, d] = values;
    const byWeight = norm / row.exact[0] ** 2;
    addSlopes(size.slopes, forms, 2, [
      weight * (a * c + b * d),
      weight * (b * c - a * d),
      re * byWeight,
      im * byWeight,
    ]);
  }
  const [whole, ...byLevel] = ratios;
  for (const ratio of byLevel) {
    ratio.value -= whole.value;
    for (let at = 0; at < ratio.slopes.length; at++) ratio.slopes[at] -= whole.slopes[at];
  }
  const [logWeight, root] = [LOG_Z_WEIGHT / row.logScale, Math.sqrt(size.value)];
  return [
    { kind: 0, value: logWeight * (whole.value - 1), slopes: whole.slopes.map((slope) => logWeight * slope) },
    ...byLevel,
    { kind: 2, value: ROUNDING * root, slopes: size.slopes.map((slope) => (ROUNDING * slope) / (2 * root)) },
  ];
}
