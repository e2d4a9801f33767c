// The arguments of a call, checked and turned into a job.
import { checkChoice, checkFlag, checkKeys } from '../util/checks.js';
import { show, typeName } from '../util/show.js';
import { checkPairedRows } from './checks.js';
import type { ByRole, Description, InputDescription, Output, Role, Shape } from './description.js';
import { checkDraws, DRAW_OPTIONS, type Draws } from './draws.js';
import type { FieldRule } from './fields.js';
import { checkAllPairs, checkMatrixSize, nameOf, optionsOf, type Signature, whatNeeds } from './signature.js';
import type { CallOptions, CloseOption, DrawOptions, NumberArray } from './types.js';

export interface Input {
  /** As the caller spells it, such as `q.eta`. */
  field: string;
  /** Which of its description's forms it has, such as `eta`. */
  form: string;
  rule: FieldRule;
  values: NumberArray;
}

/** A call whose shape has been checked. The back ends check its values as they read them. */
export interface Job extends Signature {
  inputs: ByRole<Input>;
  throwsOnInvalid: boolean;
  /** Rows of the broadcast batch; with `allPairs`, rows of x; with `draws`, all the draws. */
  rows: number;
  /** The parameter rows that each of those meets: all of them with `allPairs`, else 1. */
  parameterRows: number;
  /** Rows of results for each row: `parameterRows`, unless the operation reduces them to 1. */
  fanOut: number;
  /** Whether every row meets the same parameter rows, which are then solved once. */
  sharesParameters: boolean;
  draws: Draws | undefined;
}

export type JobOptions = CallOptions & CloseOption & DrawOptions & { allPairs?: boolean | undefined };

const CALL_OPTIONS = ['onInvalid', 'signal', 'onProgress', 'into'];

export function entriesOf<Value>(inputs: ByRole<Value>): [Role, Value][] {
  return Object.entries(inputs).filter((entry): entry is [Role, Value] => entry[1] !== undefined);
}

export function mapInputs<From, To>(
  inputs: ByRole<From>,
  map: (input: From, role: Role) => To | undefined,
): ByRole<To> {
  const mapped: ByRole<To> = {};
  for (const role in inputs) if (inputs[role] !== undefined) mapped[role] = map(inputs[role], role);
  return mapped;
}

/** The keys that a batch for this operation may have, besides those of its shape. */
export function fieldsOf({ inputs }: Description): string[] {
  // `flatMap` would take a seventh of the time of a call with one row.
  const fields: string[] = [];
  for (const { forms } of inputs) for (const field in forms) fields.push(field);
  return fields;
}

/** An input in the form that a batch has it. `owner` is the batch's name, if a call has more than one. */
export function inputFrom(batch: object, { forms, optional }: InputDescription, owner?: string): Input | undefined {
  const given = batch as Record<string, NumberArray | undefined>;
  const names = Object.keys(forms);
  const [form, second] = names.filter((name) => given[name] !== undefined || (names.length === 1 && !optional));
  if (names.length > 1 && (!form || second)) {
    const got = second ? 'both' : 'neither';
    throw new TypeError(`${owner ?? 'The batch'} must have exactly one of ${names.join(' and ')}; got ${got}.`);
  }
  if (!form) return undefined;
  return { field: owner ? `${owner}.${form}` : form, form, rule: forms[form], values: given[form] as NumberArray };
}

export function inputsFrom(batch: object, { inputs }: Description): ByRole<Input> {
  const found: ByRole<Input> = {};
  for (const input of inputs) found[input.role] = inputFrom(batch, input);
  return found;
}

function countRows({ field, values }: Input, width: number): number {
  if (!Array.isArray(values) && !(ArrayBuffer.isView(values) && /^(Float|Int|Uint)/.test(typeName(values)))) {
    throw new TypeError(`${field} must be a Float32Array, a Float64Array or an array of numbers; got ${show(values)}.`);
  }
  if (typeof values[0] === 'object' && values[0] !== null) {
    throw new TypeError(`${field} must be flat, one row after another; got nested rows. Use ${field}.flat().`);
  }
  if (values.length % width !== 0) {
    throw new RangeError(`${field} must hold whole rows of ${width} parts; got ${values.length} values.`);
  }
  return values.length / width;
}

type RowCount = [field: string, rows: number];

function broadcastRows(counts: RowCount[]): number {
  const [first, ...others] = counts.filter(([, rows]) => rows !== 1);
  const clash = others.find(([, rows]) => rows !== first[1]);
  if (clash) {
    throw new RangeError(
      `${first[0]} has ${first[1]} rows and ${clash[0]} has ${clash[1]}; expected the same number, or one row to broadcast.`,
    );
  }
  return first?.[1] ?? 1;
}

/** Throws if an input is missing, or would be ignored though it is meant to change an output. */
function checkUse(
  description: Description,
  { role, forms }: InputDescription,
  input: Input | undefined,
  outputs: readonly Output[],
  allPairs: boolean,
): void {
  if (!input) {
    const user = whatNeeds(description, role, outputs, allPairs);
    if (user) throw new TypeError(`${user} needs ${Object.keys(forms)[0]}, and the batch has none.`);
  } else if (!outputs.some(({ takes }) => takes === role)) {
    const takers = description.outputs.filter(({ takes }) => takes === role).map(nameOf);
    if (takers.length > 0) throw new TypeError(`${input.field} apply only to ${takers.join(' and ')}; ask for one.`);
  }
}

export function jobOf(
  description: Description,
  shape: Shape,
  inputs: ByRole<Input>,
  outputs: readonly Output[],
  options: JobOptions,
): Job {
  const known = [...CALL_OPTIONS, ...optionsOf(description), ...(description.draws ? DRAW_OPTIONS : [])];
  checkKeys('the options', options, known);
  const allPairs = checkAllPairs(description, outputs, options.allPairs);
  const roles: Role[] = [];
  const counts: Record<'row' | 'distribution' | 'result' | 'call', RowCount[]> = {
    row: [],
    distribution: [],
    result: [],
    call: [],
  };
  for (const described of description.inputs) {
    const input = inputs[described.role];
    checkUse(description, described, input, outputs, allPairs);
    if (!input) continue;
    roles.push(described.role);
    const rows = countRows(input, described.width?.(shape) ?? shape.parts);
    counts[(allPairs && described.per) || 'row'].push([input.field, rows]);
  }
  const rows = broadcastRows(counts.row);
  const parameterRows = counts.distribution[0]?.[1] ?? 1;
  for (const [field, count] of counts.distribution) {
    if (count !== 1 && count !== parameterRows) {
      throw new RangeError(`${field} must have one entry for each row of parameters, ${parameterRows}; got ${count}.`);
    }
  }
  const fanOut = description.pairs === 'reduced' ? 1 : parameterRows;
  checkPairedRows(parameterRows, shape.parts);
  if (parameterRows === 0 && fanOut > 0)
    throw new RangeError(`${outputs[0].name} needs at least one row of parameters.`);
  for (const [field, count] of counts.result) {
    if (count !== 1 && count !== rows * fanOut) {
      throw new RangeError(`${field} must have one entry a pair, ${rows * fanOut}; got ${count}.`);
    }
  }
  const draws = description.draws ? checkDraws(options, rows) : undefined;
  const broadcasts = description.pairs !== undefined && rows > 1 && inputs.parameters?.values.length === shape.parts;
  const job: Job = {
    parts: shape.parts,
    terms: shape.terms,
    description,
    parameter: inputs.parameters?.form,
    roles,
    outputs,
    close: checkFlag('close', options.close),
    allPairs,
    inputs,
    throwsOnInvalid: checkChoice('onInvalid', options.onInvalid ?? 'throw', ['throw', 'nan']) === 'throw',
    rows: rows * (draws?.count ?? 1),
    parameterRows,
    fanOut,
    sharesParameters: allPairs || broadcasts,
    draws,
  };
  checkMatrixSize(job, rows * fanOut);
  return job;
}
