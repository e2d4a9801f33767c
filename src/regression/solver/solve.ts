// From rows to the coefficients at the maximum.
import type { Engine, FloatArray } from '../../index.js';
import { ConvergenceError } from '../errors.js';
import type { Rows } from '../rows.js';
import { sumOf } from '../vectors.js';
import { Likelihood } from './likelihood.js';
import { maximise, type Optimum } from './newton.js';
import type { Problem } from './problem.js';
import { type Cells, findSeparation, standInsFor, withCells, zerosOf } from './separation.js';
import { startingCoefficients } from './start.js';

/** Shares in the data from which it pays to stop before the last digit. */
const MANY_SHARES = 2 ** 21;

/** With that many, the last step is taken once the squared distance has fallen by this factor from that of a sample's maximum. */
const LARGE_FIT_GAIN = 1e-4;

/**
 * A part that is nearly 0 throughout a group has a maximum that float64 cannot reach. Each further attempt looks for
 * separation with shares up to this much of their part's largest taken as 0.
 */
const NEARLY_ZERO = [0, 1e-4, 1e-2];

export interface Solution extends Optimum {
  separated: Cells | undefined;
  standIns: Float64Array;
  /** The entry of `NEARLY_ZERO` that it took. */
  nearlyZero: number;
}

/** Coefficients near the maximum for rows that need no stand-ins, to within this squared distance. */
export async function approach(problem: Problem, rows: Rows, tolerance: number): Promise<Optimum> {
  const likelihood = new Likelihood(problem, rows, { toleranceFrom: () => tolerance });
  return maximise(likelihood, await startingCoefficients(problem, rows), problem.maxSteps);
}

async function attempt(
  problem: Problem,
  rows: Rows,
  sample: Rows,
  nearlyZero: number,
  engine: Engine<FloatArray> | undefined,
): Promise<Solution> {
  const standIns = standInsFor(rows);
  const sampleZeros = zerosOf(sample, nearlyZero);
  const start = sampleZeros && (await startingCoefficients(problem, withCells(sample, sampleZeros, standIns)));
  let near: { coefficients: Float64Array; steps: number; separated?: Cells | undefined };
  if (start) near = await findSeparation(problem, sample, sampleZeros, standIns, start);
  else if (sample === rows) near = { coefficients: await startingCoefficients(problem, rows), steps: 0 };
  else near = await approach(problem, sample, rows.length / sample.length);
  // A sample that has a maximum shows that all the rows have one. The converse does not hold.
  if (near.separated && sample !== rows)
    near = await findSeparation(problem, rows, zerosOf(rows, nearlyZero) as Cells, standIns, near.coefficients);

  const fitted = withCells(rows, near.separated, standIns);
  const isLarge = sample !== rows && rows.x.length >= MANY_SHARES;
  // The gradient's rounding grows with the rows, as the standard errors shrink.
  const exact = 1e-18 * Math.max(1, sumOf(rows.weights) / 100);
  const likelihood = new Likelihood(problem, fitted, {
    toleranceFrom: (first) => (isLarge ? Math.max(exact, Math.min(1, LARGE_FIT_GAIN * first)) : exact),
    sample: sample === rows ? undefined : sample,
    engine,
  });
  const optimum = await maximise(likelihood, near.coefficients, problem.maxSteps);
  return { ...optimum, steps: near.steps + optimum.steps, separated: near.separated, standIns, nearlyZero };
}

export async function solve(
  problem: Problem,
  rows: Rows,
  sample: Rows,
  engine: Engine<FloatArray> | undefined,
): Promise<Solution> {
  for (let i = 0; ; i++) {
    const solution = await attempt(problem, rows, sample, NEARLY_ZERO[i], engine).catch((error) => {
      if (!(error instanceof ConvergenceError && i + 1 < NEARLY_ZERO.length)) throw error;
    });
    if (solution) return solution;
  }
}
