// The objective of a fit: the CC's log-likelihood or, under the logit link, minus the cross-entropy; less the ridge's penalty.
import type { Engine, FloatArray } from '../../index.js';
import { BLOCK_VALUES } from '../context.js';
import { lowerToZero, type Moments, meansOf, momentsOf, writeMoments } from '../links.js';
import { addTransposed, meanShares, type Rows, sliceOf, times, whitened } from '../rows.js';
import { addMultiple, dot, indexOfLargest } from '../vectors.js';
import { Curvature } from './curvature.js';
import type { Objective, Point, Step } from './newton.js';
import { type Problem, ridgeGradient } from './problem.js';

/** Of a step's length. The curvature itself is only about as accurate. */
const STEP_TOLERANCE = 1e-2;

/** A sample's curvature is given up when a step leaves more than this share of the squared distance. */
const SLOW_PROGRESS = 0.2;

/** A sample's curvature is kept after a step of less than a standard error for each coefficient, which hardly changes it. */
const SHORT_STEP = 1;

/** Float32 is left once the squared distance is within this factor of the tolerance, or below `FLOAT32_DISTANCE`. */
const FLOAT32_MARGIN = 300;
const FLOAT32_DISTANCE = 1e-2;

export interface Evaluated extends Point {
  /** Of all the rows, unless a sample gives the curvature. */
  moments: Moments | undefined;
  isFloat64: boolean;
}

export interface LikelihoodOptions {
  /** The squared distance from the maximum that is near enough, given the first one. */
  toleranceFrom(first: number): number;
  /** Rows whose curvature stands in for that of all. */
  sample?: Rows | undefined;
  /** For the first passes. */
  engine?: Engine<FloatArray> | undefined;
}

/** Weight × (x − mean). The largest part's comes from the others, as its own rounding may be larger than all of them. */
export function residualsOf(
  parts: number,
  x: Float64Array,
  mean: Float64Array,
  weights: Float64Array,
  into: Float64Array = new Float64Array(x.length),
): Float64Array {
  for (let row = 0, start = 0; start < x.length; row++, start += parts) {
    const top = start + indexOfLargest(mean, start, parts);
    const weight = weights[row];
    let sum = 0;
    for (let at = start; at < start + parts; at++) {
      into[at] = at === top ? 0 : weight * (x[at] - mean[at]);
      sum += into[at];
    }
    into[top] = -sum;
  }
  return into;
}

/** With the sum of its terms' magnitudes, which its rounding goes by. No linear predictor may be above 0. */
function objectiveOf(
  parts: number,
  x: Float64Array,
  linear: Float64Array,
  logNormalizer: Float64Array,
  weights: Float64Array,
): { objective: number; magnitude: number } {
  let objective = 0;
  let magnitude = 0;
  for (let row = 0, at = 0; row < weights.length; row++) {
    let product = 0;
    for (const end = at + parts; at < end; at++) product += linear[at] * x[at];
    objective += weights[row] * (product - logNormalizer[row]);
    magnitude += weights[row] * (parts - product + Math.abs(logNormalizer[row]));
  }
  return { objective, magnitude };
}

/** The moments of all the rows, a block at a time. */
export async function momentsAt(
  { link, context }: Pick<Problem, 'link' | 'context'>,
  parts: number,
  linear: Float64Array,
): Promise<Moments> {
  const blockRows = Math.ceil(BLOCK_VALUES / parts);
  await context.pause();
  if (linear.length <= blockRows * parts) return momentsOf(link, parts, linear);
  const [mean, slope, logNormalizer] = [1, 1, parts].map((divisor) => new Float64Array(linear.length / divisor));
  for (let first = 0; first < logNormalizer.length; first += blockRows) {
    const [start, end] = [first * parts, (first + blockRows) * parts];
    await writeMoments(link, parts, linear.subarray(start, end), context.cpu, {
      mean: mean.subarray(start, end),
      slope: slope.subarray(start, end),
      logNormalizer: logNormalizer.subarray(first, first + blockRows),
    });
    await context.pause();
  }
  return { mean, slope, logNormalizer };
}

export class Likelihood implements Objective<Evaluated> {
  private readonly problem: Problem;
  private readonly rows: Rows;
  private readonly options: LikelihoodOptions;
  /** Under the logit link a part's information goes with its share, and a rare part would seem to have converged at once. */
  private readonly partScales: Float64Array;
  private engine: Engine<FloatArray>;
  private curved: Rows;
  private curvedAndWhitened: Rows;
  private tolerance: number | undefined;
  private lastDistance = Infinity;
  private lastCurvature: Curvature | undefined;

  constructor(problem: Problem, rows: Rows, options: LikelihoodOptions) {
    this.problem = problem;
    this.rows = rows;
    this.options = options;
    this.engine = options.engine ?? problem.context.cpu;
    this.curved = options.sample ?? rows;
    this.curvedAndWhitened = whitened(this.curved, problem.whitening);
    this.partScales = problem.link === 'logit' ? meanShares(rows) : new Float64Array(rows.parts).fill(1);
  }

  async objectiveAndGradient(coefficients: Float64Array): Promise<Evaluated> {
    const { problem, rows, engine } = this;
    const { parts } = rows;
    const isFloat64 = engine.precision === 'float64' || problem.link === 'logit';
    const keepsMoments = this.curved === rows && isFloat64;
    const blockRows = keepsMoments ? rows.length : Math.ceil(BLOCK_VALUES / parts);
    const pull = ridgeGradient(problem, coefficients);
    const gradient = new Float64Array(coefficients.length);
    let [objective, magnitude] = [-dot(pull, coefficients) / 2, 0];
    let moments: Moments | undefined;
    const scratch = new Float64Array(Math.min(blockRows, rows.length) * parts);
    const forMeans = keepsMoments ? undefined : new Float64Array(scratch.length);
    for (let first = 0; first < rows.length; first += blockRows) {
      const terms = sliceOf(rows, first, blockRows);
      const x = rows.x.subarray(first * parts, (first + terms.length) * parts);
      const weights = rows.weights.subarray(first, first + terms.length);
      const linear = lowerToZero(times(terms, coefficients, scratch), parts);
      if (keepsMoments) moments = await momentsAt(problem, parts, linear);
      const { mean, logNormalizer } = moments ?? (await meansOf(problem.link, parts, linear, engine, forMeans));
      const sums = objectiveOf(parts, x, linear, logNormalizer, weights);
      objective += sums.objective;
      magnitude += sums.magnitude;
      addTransposed(terms, residualsOf(parts, x, mean, weights, linear), gradient);
      await problem.context.pause();
    }
    addMultiple(gradient, -1, pull);
    return { coefficients, objective, noise: magnitude * (isFloat64 ? 1e-13 : 1e-6), gradient, moments, isFloat64 };
  }

  async curvatureAt({ coefficients, moments }: Evaluated): Promise<Curvature> {
    const { problem, curved } = this;
    moments ??= await momentsAt(problem, curved.parts, times(curved, coefficients));
    return Curvature.of(problem, this.curvedAndWhitened, moments);
  }

  async newtonStep(point: Evaluated): Promise<Step> {
    const { problem, rows } = this;
    const isKept = this.curved !== rows && this.lastDistance < SHORT_STEP * point.gradient.length;
    const curvature = (isKept && this.lastCurvature) || (await this.curvatureAt(point));
    this.lastCurvature = curvature;
    const { change, distances } = await curvature.solve(point.gradient, STEP_TOLERANCE);
    const byParts = distances.reduce((sum, distance, part) => sum + distance / this.partScales[part], 0);
    const distance = Math.max(byParts, dot(change, point.gradient));
    const isSlow = distance > SLOW_PROGRESS * this.lastDistance;
    this.lastDistance = distance;
    this.tolerance ??= this.options.toleranceFrom(distance);
    if (isSlow || distance < Math.max(FLOAT32_DISTANCE, FLOAT32_MARGIN * this.tolerance))
      this.engine = problem.context.cpu;
    if (this.curved !== rows && (curvature.singular || (isSlow && point.isFloat64))) {
      this.curved = rows;
      this.curvedAndWhitened = whitened(rows, problem.whitening);
      return this.newtonStep(point);
    }
    return { change, distance, singular: curvature.singular };
  }

  accepts({ isFloat64 }: Evaluated, distance: number): boolean {
    return isFloat64 && distance <= (this.tolerance as number);
  }
}
