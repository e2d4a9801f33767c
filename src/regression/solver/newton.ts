// Newton's method with a backtracking line search (Boyd and Vandenberghe, Convex Optimization, 9.5), for a concave objective.
import { ConvergenceError } from '../errors.js';
import { dot } from '../vectors.js';

/** Below this decrement, the objective is as good as quadratic. */
const QUADRATIC = 1e-2;

/** A step must gain this share of what its slope promises. */
const SUFFICIENT_GAIN = 0.1;
const MAX_HALVINGS = 40;

/** Below this distance, a step that does not bring the maximum much nearer has met rounding. */
const NEAR_ROUNDING = 1e-8;

/** So many steps in a row that end no nearer than an earlier one, when near, mean that rounding is in the way. */
const MAX_STALLS = 8;

export interface Point {
  coefficients: Float64Array;
  objective: number;
  /** A bound on the objective's rounding error. */
  noise: number;
  gradient: Float64Array;
}

export interface Step {
  change: Float64Array;
  /** Its squared length, in about standard errors. */
  distance: number;
  /** Whether the curvature was too near to singular for the distance to be trusted. */
  singular: boolean;
}

export interface Objective<Evaluated extends Point> {
  objectiveAndGradient(coefficients: Float64Array): Promise<Evaluated>;
  newtonStep(point: Evaluated): Promise<Step>;
  /** Whether a point at this distance from the maximum is near enough. */
  accepts(point: Evaluated, distance: number): boolean;
}

export interface Optimum {
  coefficients: Float64Array;
  objective: number;
  steps: number;
}

function failByRounding(): never {
  const causes =
    'some predictors are nearly collinear, or the fitted shares of one part span more than six powers of ten';
  throw new ConvergenceError(
    `The fit did not converge, as float64 is not enough for it: ${causes}. A ridge may help.`,
    true,
  );
}

async function searchLine<Evaluated extends Point>(
  objective: Objective<Evaluated>,
  from: Evaluated,
  change: Float64Array,
): Promise<Evaluated | undefined> {
  const decrement = dot(change, from.gradient);
  for (let halvings = 0, share = 1; halvings < MAX_HALVINGS; halvings++, share /= 2) {
    const point = await objective.objectiveAndGradient(from.coefficients.map((value, i) => value + share * change[i]));
    const gain = point.objective - from.objective;
    if (gain >= SUFFICIENT_GAIN * share * decrement - Math.max(from.noise, point.noise)) return point;
    // Near the end the gain drowns in rounding, and the slope along the step still tells.
    if (decrement < QUADRATIC && gain > -QUADRATIC && dot(point.gradient, change) > -decrement / 2) return point;
  }
  return undefined;
}

/** Converges, or throws. */
export async function maximise<Evaluated extends Point>(
  objective: Objective<Evaluated>,
  start: Float64Array,
  maxSteps: number,
): Promise<Optimum> {
  let point = await objective.objectiveAndGradient(start);
  for (let steps = 0, nearest = Infinity, stalls = 0; ; steps++) {
    const { change, distance, singular } = await objective.newtonStep(point);
    const hasArrived = objective.accepts(point, distance) || (distance < NEAR_ROUNDING && distance > nearest / 2);
    if (Number.isNaN(distance) || (singular && hasArrived)) failByRounding();
    if (hasArrived) {
      const coefficients = point.coefficients.map((value, i) => value + change[i]);
      return { coefficients, objective: point.objective + dot(change, point.gradient) / 2, steps };
    }
    if (steps >= maxSteps) {
      const remaining = `${Math.sqrt(distance).toPrecision(2)} standard errors from the maximum`;
      throw new ConvergenceError(
        `The fit did not converge in ${steps} steps: it is still ${remaining}. A ridge may help.`,
        false,
      );
    }
    const next = (await searchLine(objective, point, change)) ?? failByRounding();
    stalls = distance < nearest / 2 || next.objective - point.objective > QUADRATIC ? 0 : stalls + 1;
    if (stalls > MAX_STALLS) failByRounding();
    [point, nearest] = [next, Math.min(nearest, distance)];
  }
}
