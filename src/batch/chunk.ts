import { typeName } from '../util/show.js';
import { type ByRole, inputOf, isTotal, type Role, widthOf } from './description.js';
import { type Draws, sliceDraws } from './draws.js';
import { type Job, mapInputs } from './job.js';
import { isPaired, rowOutputsOf, widthOfInput } from './signature.js';
import type { FloatArray, NumberArray } from './types.js';

export type ResultArrays = Record<string, FloatArray | undefined>;

/** A run of a job's rows. */
export interface Chunk {
  firstRow: number;
  rows: number;
  /** A broadcast input holds its one row. Inputs that the job shares among all rows are left out. */
  inputs: ByRole<FloatArray>;
  draws: Draws | undefined;
  /** For the back end to fill. The totals cover this chunk alone. */
  results: ResultArrays;
}

/** Where a row starts in an input of a chunk. */
export function startOf(values: FloatArray, row: number, width: number): number {
  return values.length === width ? 0 : row * width;
}

export function isFloat32(values: NumberArray | undefined): values is Float32Array {
  return typeName(values) === 'Float32Array';
}

/** Whether `floatsOf` gives float32, which then loses nothing. */
export function fitsFloat32(values: NumberArray): boolean {
  return isFloat32(values) || typeName(values) === 'Float16Array';
}

/** The array itself if all of it is wanted, as the first view of a small array costs V8 as much as a short row. */
function viewOf(values: FloatArray, start: number, end: number): FloatArray {
  return end - start === values.length ? values : values.subarray(start, end);
}

/** A view where the type allows one. Anything but a number becomes NaN, so that null is never read as 0. */
export function floatsOf(values: NumberArray, start = 0, end = values.length): FloatArray {
  if (isFloat32(values) || typeName(values) === 'Float64Array') return viewOf(values as FloatArray, start, end);
  if (fitsFloat32(values)) return new Float32Array((values as FloatArray).subarray(start, end));
  const floats = new Float64Array(end - start);
  for (let i = start; i < end; i++) {
    const value = values[i];
    floats[i - start] = typeof value === 'number' ? value : NaN;
  }
  return floats;
}

function rowsOf(values: NumberArray, width: number, first: number, count: number): FloatArray {
  return values.length === width ? floatsOf(values) : floatsOf(values, first * width, (first + count) * width);
}

/** Whether every row of the job meets all of an input's rows. */
export function isShared(job: Job, role: Role): boolean {
  return role === 'parameters' ? job.sharesParameters : isPaired(job, role);
}

export function chunkOf(job: Job, results: ResultArrays, firstRow: number, rows: number): Chunk {
  const { parts, fanOut } = job;
  const views: ResultArrays = {};
  for (const output of job.outputs) {
    const { name } = output;
    const width = widthOf(output, parts) * fanOut;
    views[name] = isTotal(output)
      ? new Float64Array(width)
      : viewOf(results[name] as FloatArray, firstRow * width, (firstRow + rows) * width);
  }
  const drawn = job.draws && sliceDraws(job.draws, firstRow, rows);
  const inputs = mapInputs(job.inputs, ({ values }, role) => {
    if (isShared(job, role)) return undefined;
    const width = widthOfInput(job, role);
    if (inputOf(job.description, role)?.per === 'result')
      return rowsOf(values, width, firstRow * fanOut, rows * fanOut);
    return rowsOf(values, width, drawn?.first ?? firstRow, drawn?.rows ?? rows);
  });
  return { firstRow, rows, inputs, draws: drawn?.draws, results: views };
}

/** The chunk with its totals replaced by their terms, for `addUpTerms`. */
export function withTermsForTotals(job: Job, chunk: Chunk): Chunk {
  const results: ResultArrays = {};
  for (const output of rowOutputsOf(job)) {
    const length = chunk.rows * job.fanOut * widthOf(output, job.parts);
    results[output.name] = chunk.results[output.name] ?? new Float64Array(length);
  }
  return { ...chunk, results };
}

/** The twin of sum.wgsl. */
export function addUpTerms(job: Job, termArrays: ResultArrays, { rows, inputs: { weights }, results }: Chunk): void {
  for (const output of job.outputs.filter(isTotal)) {
    const terms = termArrays[output.sumOf as string] as FloatArray;
    const totals = results[output.name] as FloatArray;
    const width = widthOf(output, job.parts);
    for (let entry = 0; entry < rows * job.fanOut; entry++) {
      const given = weights ? weights[weights.length === 1 ? 0 : entry] : 1;
      const weight = given >= 0 && given < Infinity ? given : NaN;
      const column = (entry % job.fanOut) * width;
      for (let i = 0; i < width; i++) {
        const term = terms[entry * width + i];
        // A positive product that underflows stays above 0, as a total of 0 would mark its part absent.
        if (weight > 0 && term > 0) totals[column + i] += weight * term || Number.MIN_VALUE;
        else if (weight !== 0 || Number.isNaN(term)) totals[column + i] += weight * term;
      }
    }
  }
}
