import { typeName } from '../util/show.js';
import { type Draws, sliceDraws } from './draws.js';
import { type ByRole, type Job, mapInputs, widthOfInput } from './job.js';
import { isTotal, rowOutputsFor, TERMS_OF, widthOf } from './outputs.js';
import type { FloatArray, NumberArray } from './types.js';

export type ResultArrays = Record<string, FloatArray | undefined>;

/** A run of a job's rows. */
export interface Chunk {
  firstRow: number;
  rows: number;
  /** A broadcast input holds its one row. Parameters that the job shares among all rows are left out. */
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

/** A view where the type allows one. Anything but a number becomes NaN, so that null is never read as 0. */
export function floatsOf(values: NumberArray, start = 0, end = values.length): FloatArray {
  if (isFloat32(values) || typeName(values) === 'Float64Array') return (values as FloatArray).subarray(start, end);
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

export function chunkOf(job: Job, results: ResultArrays, firstRow: number, rows: number): Chunk {
  const { parts, fanOut } = job;
  const views: ResultArrays = {};
  for (const name of job.outputs) {
    const width = widthOf(name, parts) * fanOut;
    views[name] = isTotal(name)
      ? new Float64Array(width)
      : (results[name] as FloatArray).subarray(firstRow * width, (firstRow + rows) * width);
  }
  const drawn = job.draws && sliceDraws(job.draws, firstRow, rows);
  const inputs = mapInputs(job.inputs, ({ values }, role) => {
    if (role === 'weights') return rowsOf(values, 1, firstRow * fanOut, rows * fanOut);
    if (role === 'parameters' && job.sharesParameters) return undefined;
    return rowsOf(values, widthOfInput(role, job), drawn?.first ?? firstRow, drawn?.rows ?? rows);
  });
  return { firstRow, rows, inputs, draws: drawn?.draws, results: views };
}

/** The chunk with its totals replaced by their terms, for `addUpTerms`. */
export function withTermsForTotals(job: Job, chunk: Chunk): Chunk {
  const results: ResultArrays = {};
  for (const name of rowOutputsFor(job.outputs)) {
    results[name] = chunk.results[name] ?? new Float64Array(chunk.rows * job.fanOut * widthOf(name, job.parts));
  }
  return { ...chunk, results };
}

/** The twin of sum.wgsl. */
export function addUpTerms(job: Job, termArrays: ResultArrays, { rows, inputs: { weights }, results }: Chunk): void {
  for (const name of job.outputs.filter(isTotal)) {
    const terms = termArrays[TERMS_OF[name]] as FloatArray;
    const totals = results[name] as FloatArray;
    const width = widthOf(name, job.parts);
    for (let entry = 0; entry < rows * job.fanOut; entry++) {
      const given = weights ? weights[weights.length === 1 ? 0 : entry] : 1;
      const weight = given >= 0 && given < Infinity ? given : NaN;
      const column = (entry % job.fanOut) * width;
      for (let i = 0; i < width; i++) {
        const term = terms[entry * width + i];
        if (weight !== 0 || Number.isNaN(term)) totals[column + i] += weight * term;
      }
    }
  }
}
