// The small, fixed batches on which a kernel is tried before it is trusted.
import { type ByRole, type InputDescription, inputOf, isTotal, type Role, widthOf } from './description.js';
import { FAMILIES } from './examples.js';
import { type Input, type Job, jobOf } from './job.js';
import type { FloatArrayType } from './run.js';
import { isPaired, type Signature, widthOfInput } from './signature.js';

/** In one result, unless two rows of K × K take more. */
export const MAX_PROBE_VALUES = 2 ** 20;

const MAX_DRAWN_VALUES = 2 ** 14;
const MAX_DRAWS = 512;

const PARAMETER_ROWS = 3;

/** One of each family of examples, and the invalid one. */
const LEAST_ROWS = FAMILIES.length + 1;

/** What decides, besides the signature, which code computes an input. */
export interface InputKind {
  form: string;
  ArrayType: FloatArrayType;
}

export interface ProbeOptions {
  kinds: ByRole<InputKind>;
  sharesParameters: boolean;
  /** The batch is longer than this, if its size allows. */
  rowsPerWorkgroup: number;
}

interface Extent {
  rows: number;
  parameterRows: number;
  fanOut: number;
  draws?: { count: number; seed: number };
}

/** Park and Miller's generator. In odd rows all inputs get nearly the same numbers, so that two distributions are near. */
function noiseFor(row: number, input: number): () => number {
  const near = row % 2 === 1;
  let state = 1 + (((1 + row + 1000 * (near ? 0 : input)) * 2_654_435_761) % 2_147_483_646);
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state / 2_147_483_647) * (near ? 1 - input / 256 : 1);
  };
}

function extentOf({ description, outputs, parts, allPairs }: Signature, rowsPerWorkgroup: number): Extent {
  const widest = Math.max(...outputs.map((output) => widthOf(output, parts)));
  const results = Math.min(rowsPerWorkgroup + LEAST_ROWS, Math.floor(MAX_PROBE_VALUES / widest));
  const parameterRows = results > PARAMETER_ROWS ? PARAMETER_ROWS : 1;
  const fanOut = allPairs && description.pairs === 'each' ? parameterRows : 1;
  if (!description.draws) return { rows: Math.max(2, Math.ceil(results / fanOut)), parameterRows, fanOut };
  const count = Math.max(results / LEAST_ROWS, Math.min(MAX_DRAWS, MAX_DRAWN_VALUES / parts / LEAST_ROWS));
  return { rows: LEAST_ROWS, parameterRows, fanOut, draws: { count: Math.ceil(count), seed: 1 } };
}

function probeOf(signature: Signature, options: ProbeOptions, spoilsLastRow: boolean): Job {
  const { description, roles, outputs, close, allPairs } = signature;
  const { rows, parameterRows, fanOut, draws } = extentOf(signature, options.rowsPerWorkgroup);
  const rowsOf = (role: Role, { per }: InputDescription): number => {
    if (isPaired(signature, role)) return parameterRows;
    if (per === 'call' || (role === 'parameters' && options.sharesParameters)) return 1;
    return per === 'result' ? rows * fanOut : rows;
  };
  const inputs: ByRole<Input> = {};
  let spoils = spoilsLastRow;
  for (const [index, role] of roles.entries()) {
    const described = inputOf(description, role) as InputDescription;
    const { form, ArrayType } = options.kinds[role] as InputKind;
    const [rule, count, width] = [described.forms[form], rowsOf(role, described), widthOfInput(signature, role)];
    const values = new ArrayType(count * width);
    for (let row = 0; row < count; row++) values.set(rule.example(row, width, noiseFor(row, index)), row * width);
    // So that they are the same in every layout.
    for (let i = 0; i < values.length; i++) values[i] = Math.f16round(values[i]);
    if (spoils && count === rows && !isPaired(signature, role)) {
      values[values.length - 1] = NaN;
      spoils = false;
    }
    inputs[role] = { field: form, form, rule, values };
  }
  return jobOf(description, signature, inputs, outputs, {
    onInvalid: 'nan',
    ...(close && { close }),
    ...(allPairs && { allPairs }),
    ...draws,
  });
}

/** A batch whose last row is invalid. As that makes any total NaN, totals get a valid batch too. */
export function probesOf(signature: Signature, options: ProbeOptions): Job[] {
  const spoilt = signature.outputs.some(isTotal) ? [true, false] : [true];
  return spoilt.map((spoilsLastRow) => probeOf(signature, options, spoilsLastRow));
}
