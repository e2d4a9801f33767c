import { checkChoice, checkFlag } from '../util/checks.js';
import { show, typeName } from '../util/show.js';
import { checkPairedRows } from './checks.js';
import type { Draws } from './draws.js';
import type { FieldRule } from './fields.js';
import type { EvaluateOptions, NumberArray } from './types.js';

/** The part that an input plays, which is also the name of its binding in the shaders. */
export const ROLES = ['parameters', 'q', 'x', 'u', 'vector', 'weights'] as const;
export type Role = (typeof ROLES)[number];
export type ByRole<Value> = { [R in Role]?: Value | undefined };

export interface Input {
  /** As the caller spells it. */
  field: string;
  rule: FieldRule;
  values: NumberArray;
  /** For rows of parameters: `eta`, `lambda`, `logits` or `probs`. */
  parameter?: string;
}

export interface Shape {
  parts: number;
  /** Of the inputs whose rows do not have K values. */
  widths?: ByRole<number> | undefined;
}

/** A call whose shape has been checked. The back ends check its values as they read them. */
export interface Job extends Shape {
  inputs: ByRole<Input>;
  outputs: string[];
  close: boolean;
  allPairs: boolean;
  throwsOnInvalid: boolean;
  /** Rows of the broadcast batch; with `allPairs`, rows of x; with `draws`, all the draws. */
  rows: number;
  /** Rows of results for each of those: the number of parameter rows with `allPairs`, else 1. */
  fanOut: number;
  /** Whether every row meets the same parameter rows, which are then solved once. */
  sharesParameters: boolean;
  draws?: Draws;
}

export const CALL_OPTIONS = ['onInvalid', 'signal', 'onProgress'];

export function inputsOf<Value>(inputs: ByRole<Value>): [Role, Value][] {
  return ROLES.filter((role) => inputs[role]).map((role) => [role, inputs[role] as Value]);
}

export function mapInputs<From, To>(
  inputs: ByRole<From>,
  map: (input: From, role: Role) => To | undefined,
): ByRole<To> {
  const mapped: ByRole<To> = {};
  for (const [role, input] of inputsOf(inputs)) mapped[role] = map(input, role);
  return mapped;
}

export function widthOfInput(role: Role, { parts, widths }: Shape): number {
  return widths?.[role] ?? (role === 'weights' ? 1 : parts);
}

export function optionalInput(field: string, rule: FieldRule, values: NumberArray | undefined): Input | undefined {
  return values === undefined ? undefined : { field, rule, values };
}

/** The one of its two parameters that a batch has. `owner` is the batch's name, if a call has more than one. */
export function parametersOf(batch: object, rules: Record<string, FieldRule>, owner?: string): Input {
  const given = batch as Record<string, NumberArray>;
  const [parameter, second] = Object.keys(rules).filter((name) => given[name] !== undefined);
  if (!parameter || second) {
    const names = Object.keys(rules).join(' and ');
    throw new TypeError(
      `${owner ?? 'The batch'} must have exactly one of ${names}; got ${second ? 'both' : 'neither'}.`,
    );
  }
  return {
    field: owner ? `${owner}.${parameter}` : parameter,
    rule: rules[parameter],
    values: given[parameter],
    parameter,
  };
}

function countRows(name: string, values: NumberArray, width: number): number {
  if (!Array.isArray(values) && !(ArrayBuffer.isView(values) && /^(Float|Int|Uint)/.test(typeName(values)))) {
    throw new TypeError(`${name} must be a Float32Array, a Float64Array or an array of numbers; got ${show(values)}.`);
  }
  if (typeof values[0] === 'object' && values[0] !== null) {
    throw new TypeError(`${name} must be flat, one row after another; got nested rows. Use ${name}.flat().`);
  }
  if (values.length % width !== 0) {
    throw new RangeError(`${name} must hold whole rows of ${width} parts; got ${values.length} values.`);
  }
  return values.length / width;
}

function broadcastRows(rowsByField: [string, number][]): number {
  const [first, ...others] = rowsByField.filter(([, rows]) => rows !== 1);
  const clash = others.find(([, rows]) => rows !== first[1]);
  if (clash) {
    throw new RangeError(
      `${first[0]} has ${first[1]} rows and ${clash[0]} has ${clash[1]}; expected the same number, or one row to broadcast.`,
    );
  }
  return first?.[1] ?? 1;
}

export function jobOf(
  parts: number,
  inputs: ByRole<Input>,
  outputs: string[],
  options: Omit<EvaluateOptions, 'into'>,
  widths?: ByRole<number>,
): Job {
  const allPairs = checkFlag('allPairs', options.allPairs);
  const counts = mapInputs(inputs, ({ field, values }, role): [string, number] => [
    field,
    countRows(field, values, widthOfInput(role, { parts, widths })),
  ]);
  const rows = broadcastRows(
    inputsOf(allPairs ? { x: counts.x, vector: counts.vector } : counts).map(([, count]) => count),
  );
  const fanOut = allPairs ? (counts.parameters?.[1] as number) : 1;
  const weightRows = counts.weights?.[1] ?? 1;
  checkPairedRows(fanOut, parts);
  if (weightRows !== 1 && weightRows !== rows * fanOut) {
    throw new RangeError(`weights must have one entry a pair, ${rows * fanOut}; got ${weightRows}.`);
  }
  return {
    parts,
    widths,
    inputs,
    outputs,
    close: checkFlag('close', options.close),
    allPairs,
    throwsOnInvalid: checkChoice('onInvalid', options.onInvalid ?? 'throw', ['throw', 'nan']) === 'throw',
    rows,
    fanOut,
    sharesParameters: false,
  };
}
