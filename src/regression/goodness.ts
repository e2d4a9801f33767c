// How well the CC describes the fitted rows.
import { BLOCK_VALUES } from './context.js';
import type { Estimate } from './estimate.js';
import { etaOf } from './links.js';
import { type Rows, sliceOf, times } from './rows.js';
import { ridgeGradient } from './solver/problem.js';
import { dot, sumOf } from './vectors.js';

/** Visits each block of rows with the output for its CCs. */
async function eachBlock(
  { problem: { link, context }, solution }: Estimate,
  rows: Rows,
  output: 'variance' | 'logLikelihood',
  visit: (values: Float64Array, first: number) => void,
): Promise<void> {
  const { parts } = rows;
  const blockRows = Math.ceil(BLOCK_VALUES / parts);
  for (let first = 0; first < rows.length; first += blockRows) {
    const eta = etaOf(link, parts, times(sliceOf(rows, first, blockRows), solution.coefficients));
    const x = rows.x.subarray(first * parts, first * parts + eta.length);
    visit((await context.cpu.evaluate({ parts, eta, x }, [output]))[output], first);
    await context.pause();
  }
}

/** With the rows' own weights, whose mean is 1. */
export async function logLikelihoodOf(estimate: Estimate, rows: Rows): Promise<number> {
  const { problem, solution } = estimate;
  const { objective, coefficients, separated } = solution;
  if (problem.link === 'canonical' && !separated)
    return objective + dot(coefficients, ridgeGradient(problem, coefficients)) / 2;
  let sum = 0;
  await eachBlock(estimate, rows, 'logLikelihood', (values, first) => {
    sum += dot(values, rows.weights.subarray(first));
  });
  return sum;
}

/** For each part, the root mean square of its residuals over the CC's standard deviation. */
export async function spreadsOf(estimate: Estimate): Promise<number[]> {
  const { rows, moments } = estimate.sample;
  const { parts, x, weights, copies, layout } = rows;
  const [squares, variances] = [new Float64Array(parts), new Float64Array(parts)];
  const add = (values: Float64Array, first: number): void => {
    for (let i = 0, row = first; i < values.length; row++) {
      for (let part = 0; part < parts; part++, i++) {
        squares[part] += weights[row] * (x[row * parts + part] - moments.mean[row * parts + part]) ** 2;
        variances[part] += weights[row] * values[i];
      }
    }
  };
  if (estimate.problem.link === 'canonical') add(moments.slope, 0);
  else await eachBlock(estimate, rows, 'variance', add);
  const count = sumOf(copies);
  const inflation = count > layout.size ? count / (count - layout.size) : 1;
  return Array.from(squares, (sum, part) => Math.sqrt((inflation * sum) / variances[part]));
}
