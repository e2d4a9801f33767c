// Under the canonical link a part's mean is about 1 / (shift − logit), with one shift for the row. So a gamma regression of
// each part on its own, with the inverse link, starts the fit close to its end, also where the coefficients reach millions.
// Under the logit link a Poisson regression does the same.
import { addTransposed, gramOf, meanShares, type Rows, times, whitened } from '../rows.js';
import { addMultiple, dot, rowOf, sumOf } from '../vectors.js';
import { addRidge, type Problem, unwhiten } from './problem.js';

const MAX_STEPS = 60;

/** A step this small, as the mean square of the relative changes in the means, is the last. The start is only near in any case. */
const CLOSE_ENOUGH = 1e-3;
const LARGEST_LAST_CHANGE = 0.3;

/** No step more than about triples a mean, which also keeps the gamma regression's means positive. */
const MAX_RISE = { canonical: 0.7, logit: 1.5 };

function fitPart({ link, ridge, whitening }: Problem, rows: Rows, part: number, meanShare: number): Float64Array {
  const { layout, length, parts, x, weights } = rows;
  const isLogit = link === 'logit';
  const flat = isLogit ? Math.log(meanShare) : -1 / meanShare;
  const coefficients = whitening.transposedTimes(
    new Float64Array(layout.size).fill(flat, layout.intercept, layout.intercept + 1),
  );
  const linear = new Float64Array(length).fill(flat);
  const [excess, information] = [new Float64Array(length), new Float64Array(length)];
  for (let count = 0; count < MAX_STEPS; count++) {
    for (let row = 0; row < length; row++) {
      const mean = isLogit ? Math.exp(linear[row]) : -1 / linear[row];
      excess[row] = weights[row] * (x[row * parts + part] - mean);
      information[row] = weights[row] * mean * (isLogit ? 1 : mean);
    }
    const pull = coefficients.map((value, term) => (term === layout.intercept ? 0 : -ridge * value));
    const gradient = addTransposed(rows, excess, pull);
    const step = addRidge(gramOf(rows, information), ridge).factor(1e-14).solve(gradient.slice());
    const changes = times(rows, step);
    let rise = 0;
    let fall = 0;
    for (let row = 0; row < length; row++) {
      const relative = isLogit ? changes[row] : -changes[row] / linear[row];
      if (relative > rise) rise = relative;
      if (-relative > fall) fall = -relative;
    }
    const share = Math.min(1, MAX_RISE[link] / rise);
    addMultiple(coefficients, share, step);
    addMultiple(linear, share, changes);
    const size = dot(step, gradient) / sumOf(isLogit ? information : weights);
    if (size < CLOSE_ENOUGH && Math.max(rise, fall) < LARGEST_LAST_CHANGE) break;
  }
  return coefficients;
}

/** Every part must have a share above 0 somewhere. */
export async function startingCoefficients(problem: Problem, rows: Rows): Promise<Float64Array> {
  const { size } = rows.layout;
  const [white, coefficients] = [whitened(rows, problem.whitening), new Float64Array(rows.parts * size)];
  for (const [part, mean] of meanShares(rows).entries()) {
    rowOf(coefficients, part, size).set(fitPart(problem, white, part, mean));
    await problem.context.pause();
  }
  return unwhiten(problem, coefficients);
}
