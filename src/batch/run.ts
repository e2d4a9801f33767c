import { checkKeys } from '../util/checks.js';
import { show, typeName } from '../util/show.js';
import { type Chunk, chunkOf, type ResultArrays } from './chunk.js';
import { isTotal, NO_INDEX, widthOf } from './description.js';
import { explainNaN } from './invalid-row.js';
import { entriesOf, type Job } from './job.js';
import { nameOf } from './signature.js';
import type { CallOptions, FloatArray } from './types.js';

export type FloatArrayType = Float32ArrayConstructor | Float64ArrayConstructor;

export interface RunOptions extends CallOptions {
  /** The arrays to write into, by output. */
  into?: object | undefined;
}

/** So many pairs that are reduced, and not stored, take about as long as one row. */
const REDUCED_PAIRS_A_ROW = 32;

function overlaps(a: ArrayBufferView, b: unknown): boolean {
  return (
    ArrayBuffer.isView(b) &&
    a.buffer === b.buffer &&
    Math.max(a.byteOffset, b.byteOffset) < Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength)
  );
}

function allocate(name: string, length: number, ArrayType: FloatArrayType): FloatArray {
  try {
    return new ArrayType(length);
  } catch (cause) {
    throw new RangeError(`${name} needs ${length} values, more than one array can hold here. Use smaller batches.`, {
      cause,
    });
  }
}

function resultArrays(job: Job, FloatType: FloatArrayType, into: ResultArrays): ResultArrays {
  checkKeys('into', into, job.outputs.map(nameOf));
  const results: ResultArrays = {};
  const taken: { field: string; values: unknown }[] = entriesOf(job.inputs).map(([, input]) => input);
  for (const output of job.outputs) {
    const { name } = output;
    // To the code that fills it, an array of indices is an array of numbers like any other.
    const ArrayType = output.isIndex ? (Uint32Array as unknown as FloatArrayType) : FloatType;
    const length = (isTotal(output) ? 1 : job.rows) * job.fanOut * widthOf(output, job.parts);
    const given = into[name];
    if (given === undefined) {
      results[name] = allocate(name, length, ArrayType);
      continue;
    }
    if (typeName(given) !== ArrayType.name) {
      throw new TypeError(`into.${name} must be a ${ArrayType.name}; got ${show(given)}.`);
    }
    if (given.length < length) throw new RangeError(`into.${name} must hold ${length} values; got ${given.length}.`);
    const result = given.length === length ? given : given.subarray(0, length);
    const clash = taken.find(({ values }) => overlaps(result, values));
    if (clash) throw new RangeError(`into.${name} overlaps ${clash.field}; each result needs memory of its own.`);
    results[name] = result;
    taken.push({ field: `into.${name}`, values: result });
  }
  return results;
}

/** What one of a job's rows counts for in the size of a chunk. */
export function valuesPerRow({ parts, terms = 1, parameterRows, fanOut, outputs }: Job): number {
  const widest = outputs.reduce((most, output) => Math.max(most, widthOf(output, parts)), Math.max(terms, parts));
  return widest * Math.max(1, fanOut, parameterRows / REDUCED_PAIRS_A_ROW);
}

/** The bookkeeping of one call, whichever back end computes its chunks. */
export class Run {
  private readonly job: Job;
  private readonly callOptions: RunOptions;
  private readonly results: ResultArrays;
  private readonly totals = new Map<string, Float64Array>();

  constructor(job: Job, options: RunOptions, ArrayType: FloatArrayType) {
    options.signal?.throwIfAborted();
    this.job = job;
    this.callOptions = options;
    this.results = resultArrays(job, ArrayType, (options.into ?? {}) as ResultArrays);
    for (const output of job.outputs.filter(isTotal)) {
      this.totals.set(output.name, new Float64Array(job.fanOut * widthOf(output, job.parts)));
    }
  }

  /** Chunks of at most so many values in any one array, or of one row. */
  *chunks(values: number): Generator<Chunk> {
    const { rows, fanOut } = this.job;
    if (fanOut === 0) return;
    const step = Math.max(1, Math.floor(values / valuesPerRow(this.job)));
    for (let first = 0; first < rows; first += step) {
      yield chunkOf(this.job, this.results, first, Math.min(step, rows - first));
    }
  }

  /** Takes the computed chunks, in order. */
  accept(chunk: Chunk): void {
    this.callOptions.signal?.throwIfAborted();
    if (this.job.throwsOnInvalid) this.refuseInvalidRows(chunk);
    for (const [name, total] of this.totals) {
      const share = chunk.results[name] as FloatArray;
      for (let i = 0; i < total.length; i++) total[i] += share[i];
    }
    this.callOptions.onProgress?.({ done: chunk.firstRow + chunk.rows, total: this.job.rows });
  }

  finish(): ResultArrays {
    for (const [name, total] of this.totals) this.results[name]?.set(total);
    return this.results;
  }

  /** Every output of an invalid row is NaN, and so is any total over it, so one column of one output tells. */
  private refuseInvalidRows({ firstRow, rows, results }: Chunk): void {
    const { outputs, parts, fanOut } = this.job;
    const output = outputs.find(isTotal) ?? outputs[0];
    const values = results[output.name] as FloatArray;
    const width = widthOf(output, parts);
    // The built-in search is several times as fast as the loop.
    if (width === 1 && !values.includes(output.isIndex ? NO_INDEX : NaN)) return;
    for (let at = 0; at < values.length; at += width) {
      if (output.isIndex ? values[at] === NO_INDEX : Number.isNaN(values[at])) {
        const first = firstRow * fanOut + (isTotal(output) ? 0 : at / width);
        throw explainNaN(this.job, first, isTotal(output) ? (firstRow + rows) * fanOut : first + 1);
      }
    }
  }
}
