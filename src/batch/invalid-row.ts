import { show } from '../util/show.js';
import { isFloat32 } from './chunk.js';
import { inputOf, type Role } from './description.js';
import { rounded } from './fields.js';
import { entriesOf, type Input, type Job } from './job.js';
import { isPaired, widthOfInput } from './signature.js';

interface Fault {
  field: string;
  row: number;
  part?: number;
  value?: unknown;
  problem: string;
  remedy: string;
}

/** The first invalid row of a batch. Rows and parts count from 0. */
export class InvalidRowError extends RangeError {
  override readonly name = 'InvalidRowError';
  /** The input, such as `eta`, `x` or `q.lambda`. */
  readonly field: string;
  /** The row of `field`. */
  readonly row: number;
  /** Undefined when the fault lies in the row as a whole. */
  readonly part: number | undefined;
  /** The offending entry, sum or spread. */
  readonly value: unknown;
  /** What is wrong, without the place or the remedy. */
  readonly problem: string;
  /** In a stream, which batch the row belongs to. */
  batch: number | undefined;

  constructor({ field, row, part, value, problem, remedy }: Fault) {
    const place = `Row ${row} of ${field}${part === undefined ? '' : `, part ${part},`}`;
    super(`${place} ${problem}. ${remedy}, or pass onInvalid: 'nan' to get NaN for such rows.`);
    this.field = field;
    this.row = row;
    this.part = part;
    this.value = value;
    this.problem = problem;
  }
}

function faultOf({ field, rule, values }: Input, width: number, batchRow: number, close: boolean): Fault | undefined {
  const row = values.length === width ? 0 : batchRow;
  const entries = Array.from({ length: width }, (_, part) => values[row * width + part]);
  const part = entries.findIndex((value) => typeof value !== 'number' || !rule.accepts(value));
  if (part >= 0) {
    const value = entries[part];
    // Without the digits that only come from widening a float32.
    const problem = `is ${show(isFloat32(values) ? rounded(value) : value)}; expected ${rule.expected}`;
    return { field, row, ...(width > 1 && { part }), value, problem, remedy: 'Correct it' };
  }
  const fault = rule.faultOf?.(entries, close);
  return fault && { field, row, ...fault };
}

/** The rows of an input that a row of results comes from. */
function rowsBehind(job: Job, role: Role, result: number): number[] {
  const { description, parameterRows, fanOut, draws } = job;
  if (isPaired(job, role)) return fanOut === parameterRows ? [result % fanOut] : [...Array(parameterRows).keys()];
  return [inputOf(description, role)?.per === 'result' ? result : Math.floor(result / (draws?.count ?? fanOut))];
}

/** Explains a NaN among the result rows from `first` up to `end`. */
export function explainNaN(job: Job, first: number, end: number): Error {
  for (let result = first; result < end; result++) {
    for (const [role, input] of entriesOf(job.inputs)) {
      for (const row of rowsBehind(job, role, result)) {
        const fault = faultOf(input, widthOfInput(job, role), row, job.close);
        if (fault) return new InvalidRowError(fault);
      }
    }
  }
  return new RangeError(
    `A result for rows ${first} to ${end - 1} is NaN though they are valid: a total overflowed both ways, or the inputs changed during the call.`,
  );
}
