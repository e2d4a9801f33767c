// The likelihood has a maximum if and only if some table of positive shares has the same sums Σ z x as the data. So the fit
// is first made with a small stand-in for every zero. One linear step then takes the stand-ins away. If it leaves every
// mean positive, those means are such a table. Cells that it takes to 0 are separated, and keep their stand-ins.
import type { Moments } from '../links.js';
import { meanShares, type Rows, times } from '../rows.js';
import { squaredLength } from '../vectors.js';
import { Likelihood } from './likelihood.js';
import { maximise } from './newton.js';
import type { Problem } from './problem.js';

/** A separated cell stands in as this share of its part's mean. A smaller one would move no prediction visibly. */
const STAND_IN = 1e-4;

/** A row whose terms are longer than this gets smaller stand-ins, which would otherwise pull on the fit as a real share does. */
const FAR_ROW = 100;

/** Smaller shares need logits that no model may have. */
const NEGLIGIBLE = 1e-20;

/** A part is separated if the step leaves less than `VANISHED` of one of its means, in each cell where it leaves less than `SINKING`. */
const VANISHED = 1e-6;
const SINKING = 0.5;

/** 1 for some cells, by row and then by part. */
export type Cells = Uint8Array;

/** The share that stands in for each part's zeros. */
export function standInsFor(rows: Rows): Float64Array {
  const means = meanShares(rows);
  const rarest = means.reduce((least, mean) => (mean > NEGLIGIBLE ? Math.min(least, mean) : least), 1);
  return means.map((mean) => STAND_IN * (mean > NEGLIGIBLE ? mean : rarest));
}

/** The cells with at most `nearlyZero` of their part's largest share. Undefined if there are none. */
export function zerosOf({ parts, x }: Rows, nearlyZero: number): Cells | undefined {
  if (nearlyZero === 0 && !x.includes(0)) return undefined;
  const floors = new Float64Array(parts);
  for (let at = 0; at < x.length && nearlyZero > 0; at++)
    floors[at % parts] = Math.min(0.5 / parts, Math.max(floors[at % parts], NEGLIGIBLE, nearlyZero * x[at]));
  const zeros = new Uint8Array(x.length);
  for (let at = 0; at < x.length; at++) zeros[at] = Number(x[at] <= floors[at % parts]);
  return zeros.includes(1) ? zeros : undefined;
}

/** The rows with these cells set to their parts' values, and closed again. */
export function withCells(rows: Rows, cells: Cells | undefined, values: Float64Array): Rows {
  if (!cells) return rows;
  const [{ parts, z, layout }, x] = [rows, rows.x.slice()];
  for (let start = 0; start < x.length; start += parts) {
    const shrinkage = Math.min(1, FAR_ROW / Math.sqrt(squaredLength(z, start / parts, layout.width)));
    let sum = 0;
    for (let at = start; at < start + parts; at++) {
      if (cells[at]) x[at] = shrinkage * values[at - start];
      sum += x[at];
    }
    for (let at = start; at < start + parts; at++) x[at] /= sum;
  }
  return { ...rows, x };
}

/** The separated cells, if there are any, and coefficients near the maximum. */
export async function findSeparation(
  problem: Problem,
  rows: Rows,
  zeros: Cells,
  standIns: Float64Array,
  start: Float64Array,
): Promise<{ separated: Cells | undefined; coefficients: Float64Array; steps: number }> {
  const { parts } = rows;
  const options = { toleranceFrom: (): number => 1e-7 };
  const filled = new Likelihood(problem, withCells(rows, zeros, standIns), options);
  const { coefficients, steps } = await maximise(filled, start, problem.maxSteps);
  const point = await filled.objectiveAndGradient(coefficients);
  const [curvature, { mean }] = [await filled.curvatureAt(point), point.moments as Moments];
  const bare = withCells(rows, zeros, new Float64Array(parts));
  const separated = new Uint8Array(zeros.length);
  for (let found = false; ; found = true) {
    const target = new Likelihood(problem, withCells(bare, separated, standIns), options);
    const { change } = await curvature.solve((await target.objectiveAndGradient(coefficients)).gradient, 1e-9);
    const changes = curvature.meanChanges(times(rows, change));
    const sinksBelow = (share: number, at: number): boolean =>
      zeros[at] > separated[at] && mean[at] + changes[at] < share * mean[at];
    const isSeparated = new Uint8Array(parts);
    for (let at = 0; at < zeros.length; at++) if (sinksBelow(VANISHED, at)) isSeparated[at % parts] = 1;
    if (!isSeparated.includes(1)) return { separated: found ? separated : undefined, coefficients, steps };
    for (let at = 0; at < zeros.length; at++) if (isSeparated[at % parts] && sinksBelow(SINKING, at)) separated[at] = 1;
  }
}
