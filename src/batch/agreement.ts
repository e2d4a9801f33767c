// Whether float32 results for a probe agree with the reference's.
import type { ResultArrays } from './chunk.js';
import { isTotal, type Output, widthOf } from './description.js';
import { familyOf } from './examples.js';
import { rounded } from './fields.js';
import type { Job } from './job.js';
import type { FloatArray } from './types.js';

/** So many times the promised bound is allowed, as a false alarm would cost the application its GPU. */
const MARGIN = 3;

/** The terms of a row with two parts are about this large. */
const SMALL_ROW_SCALE = 4;

const HALF_ROUNDING = 2 ** -11;
const SMALLEST_HALF = 2 ** -24;
const LARGEST_HALF = 65_504;

/** As in docs/accuracy.md. */
function boundOf({ rank, order, bound }: Output, parts: number): number {
  if (bound !== undefined || rank === 0) return bound ?? 2e-6;
  if (order === 2) return parts <= 1024 ? 1e-4 : 1e-3;
  return parts <= 1024 ? 5e-6 : 2e-4;
}

function largestFinite(values: FloatArray): number {
  let largest = 0;
  for (const value of values) if (Math.abs(value) < Infinity) largest = Math.max(largest, Math.abs(value));
  return largest;
}

/**
 * The error that each value may have, on the scale of the output's largest. A single value may also be a small
 * difference of terms near log K!, so the rows with two parts are the ones that show a slight fault.
 */
function tolerancesOf(output: Output, job: Job, expected: FloatArray): (at: number) => number {
  const { parts, rows, inputs, sharesParameters } = job;
  const allowed = MARGIN * boundOf(output, parts) * (isTotal(output) ? Math.sqrt(rows) : 1);
  const least =
    output.rank === 0 ? Math.max(SMALL_ROW_SCALE, parts * Math.log(parts)) : parts ** -Math.max(1, output.order);
  const scale = Math.max(least, largestFinite(expected));
  const byFamily = output.rank === 0 && parts > 2 && inputs.parameters && !sharesParameters;
  return (at) => allowed * (byFamily && familyOf(at) === 'two parts' ? SMALL_ROW_SCALE : scale);
}

function wrongValueAt(
  actual: FloatArray,
  expected: FloatArray,
  toleranceAt: (at: number) => number,
  inHalves: boolean,
): number {
  return expected.findIndex((value, at) => {
    const allowed = toleranceAt(at) + (inHalves ? HALF_ROUNDING * Math.abs(value) + SMALLEST_HALF : 0);
    const overflows = inHalves && actual[at] === value * Infinity && Math.abs(value) + allowed > LARGEST_HALF;
    return !(Object.is(actual[at], value) || Math.abs(actual[at] - value) <= allowed || overflows);
  });
}

/** One row may differ, as two terms can tie within rounding. */
function wrongIndexAt(actual: FloatArray, expected: FloatArray): number {
  const first = expected.findIndex((value, at) => value !== actual[at]);
  return expected.findIndex((value, at) => at > first && value !== actual[at]);
}

function statisticsOf(draw: FloatArray): { first: number; sum: number; squares: number } {
  let [sum, squares] = [0, 0];
  for (const share of draw) {
    sum += share;
    squares += share ** 2;
  }
  return { first: draw[0], sum, squares };
}

/** Whether differences that should be as often negative as positive are not, by six standard deviations. */
function isBiased(differences: number[]): boolean {
  const sum = differences.reduce((a, b) => a + b);
  return sum ** 2 > 36 * differences.reduce((squares, difference) => squares + difference ** 2 + 1e-10, 0);
}

/** Whether two samples of one size differ in their centre or their spread. */
function differ(own: number[], other: number[]): boolean {
  const centre = [...own, ...other].reduce((a, b) => a + b) / (2 * own.length);
  return (
    isBiased(own.map((value, i) => value - other[i])) ||
    isBiased(own.map((value, i) => Math.abs(value - centre) - Math.abs(other[i] - centre)))
  );
}

/** The back ends draw differently. So each draw must be a valid one, and each row's must be alike on average. */
function faultOfDraws(
  actual: FloatArray,
  expected: FloatArray,
  width: number,
  count: number,
  tolerance: number,
): string | undefined {
  const outside = expected.findIndex((share, at) =>
    share > 0 ? !(actual[at] >= 0 && actual[at] <= 1) : !Object.is(Math.abs(actual[at]), share),
  );
  if (outside >= 0) return `draw ${Math.floor(outside / width)} has the share ${actual[outside]}`;
  for (let row = 0; row < expected.length / width / count; row++) {
    const [own, other] = [actual, expected].map((values) =>
      Array.from({ length: count }, (_, i) =>
        statisticsOf(values.subarray((row * count + i) * width, (row * count + i + 1) * width)),
      ),
    );
    if (width > 1 && own.some(({ sum }) => Math.abs(sum - 1) > tolerance))
      return `a draw of row ${row} does not sum to 1`;
    const differs = (name: 'first' | 'squares'): boolean =>
      differ(
        own.map((draw) => draw[name]),
        other.map((draw) => draw[name]),
      );
    if (differs('first') || differs('squares')) return `the draws of row ${row} have another distribution`;
  }
  return undefined;
}

/** Describes the first disagreement, if there is one. `inHalves` names the outputs that were rounded to f16. */
export function disagreement(
  job: Job,
  results: ResultArrays,
  reference: ResultArrays,
  inHalves: (name: string) => boolean = () => false,
): string | undefined {
  for (const output of job.outputs) {
    const { name } = output;
    const [actual, expected] = [results[name], reference[name]] as FloatArray[];
    const width = widthOf(output, job.parts);
    if (job.draws) return faultOfDraws(actual, expected, width, job.draws.count, 1e-4 + Number(inHalves(name)) * 4e-3);
    const at = output.isIndex
      ? wrongIndexAt(actual, expected)
      : wrongValueAt(actual, expected, tolerancesOf(output, job, expected), inHalves(name));
    if (at >= 0)
      return `${name} of row ${Math.floor(at / width)} is ${rounded(actual[at])}; expected ${rounded(expected[at])}`;
  }
  return undefined;
}
