import { checkChoice, checkFlag } from '../util/checks.js';
import { show } from '../util/show.js';
import { type Description, inputOf, type Output, type Role, rowOutputFor, type Shape, widthOf } from './description.js';
import { MAX_COVARIANCE_PARTS, MAX_COVARIANCE_VALUES } from './limits.js';

/** All about a call but its arrays and its number of rows. It decides which code runs. */
export interface Signature extends Shape {
  description: Description;
  /** The form of the input `parameters`, such as `eta`. */
  parameter: string | undefined;
  /** The inputs that are given. */
  roles: readonly Role[];
  outputs: readonly Output[];
  close: boolean;
  allPairs: boolean;
}

export interface SignatureOptions {
  parameter?: unknown;
  close?: unknown;
  allPairs?: unknown;
}

export function widthOfInput(signature: Signature, role: Role): number {
  return inputOf(signature.description, role)?.width?.(signature) ?? signature.parts;
}

/** Whether an input has a row for each of the parameter rows that `allPairs` sets against every row of x. */
export function isPaired({ description, allPairs }: Signature, role: Role): boolean {
  return allPairs && inputOf(description, role)?.per === 'distribution';
}

/** The outputs with a row for each result that have to be computed. */
export function rowOutputsOf({ description, outputs }: Signature): Output[] {
  return [...new Set(outputs.map((output) => rowOutputFor(description, output)))];
}

export function costOf(signature: Signature): number {
  return signature.description.cost?.(signature) ?? 1;
}

/** The options that a description adds to those of every call and kernel. */
export function optionsOf({ closes, pairs }: Description): string[] {
  return [...(closes ? ['close'] : []), ...(pairs ? ['allPairs'] : [])];
}

/** The one of these operations that has all the outputs, and their descriptions, each once and in a fixed order. */
export function findOutputs<Operation extends { description: Description }>(
  operations: readonly Operation[],
  names: readonly string[],
): [Operation, Output[]] {
  const known = (): string => operations.flatMap(({ description }) => description.outputs.map(nameOf)).join(', ');
  if (!Array.isArray(names) || names.length === 0) {
    throw new TypeError(`outputs must be an array with some of ${known()}; got ${show(names)}.`);
  }
  const owners = names.map((name) => {
    const owner = operations.find(({ description }) => description.outputs.some((output) => output.name === name));
    if (!owner) throw new TypeError(`There is no output ${show(name)}; expected one of ${known()}.`);
    return owner;
  });
  if (owners.some((owner) => owner !== owners[0])) {
    const last = operations.findLast((operation) => owners.includes(operation)) as Operation;
    throw new TypeError(
      `${names[owners.indexOf(last)]} needs a kernel of its own; got the outputs ${names.join(', ')}.`,
    );
  }
  return [owners[0], owners[0].description.outputs.filter(({ name }) => names.includes(name))];
}

export function nameOf({ name }: Output): string {
  return name;
}

export function checkAllPairs({ pairs }: Description, outputs: readonly Output[], option: unknown): boolean {
  const allPairs = checkFlag('allPairs', option);
  if (pairs === 'reduced' && !allPairs) throw new TypeError(`${outputs[0].name} needs the option allPairs: true.`);
  return allPairs;
}

/** Says what needs an input, if anything does: an output, an option, or the operation as such. */
export function whatNeeds(
  description: Description,
  role: Role,
  outputs: readonly Output[],
  allPairs: boolean,
): string | undefined {
  if (!inputOf(description, role)?.optional) return outputs[0].name;
  return allPairs && role === 'x' ? 'allPairs' : outputs.find(({ needs }) => needs === role)?.name;
}

export function checkMatrixSize({ outputs, parts }: Signature, rows: number): void {
  const matrix = outputs.find(({ rank }) => rank === 2);
  const values = matrix ? rows * widthOf(matrix, parts) : 0;
  if (matrix && (parts > MAX_COVARIANCE_PARTS || values > MAX_COVARIANCE_VALUES)) {
    throw new RangeError(
      `${matrix.name} would hold ${rows} × ${parts} × ${parts} values, ${Math.ceil(values / 2 ** 18)} MiB in float32; the limits are ${MAX_COVARIANCE_PARTS} parts and ${MAX_COVARIANCE_VALUES} values a call. Ask for covarianceProduct or variance, which have ${parts} values a row.`,
    );
  }
}

/** The signature of a kernel that gives these outputs, with every input that they need or may take. */
export function signatureOf(
  description: Description,
  shape: Shape,
  outputs: readonly Output[],
  options: SignatureOptions,
): Signature {
  const allPairs = checkAllPairs(description, outputs, options.allPairs);
  const forms = inputOf(description, 'parameters')?.forms;
  const isUsed = (role: Role): boolean =>
    whatNeeds(description, role, outputs, allPairs) !== undefined || outputs.some(({ takes }) => takes === role);
  const signature = {
    ...shape,
    description,
    parameter: forms && checkChoice('parameter', options.parameter, Object.keys(forms)),
    roles: description.inputs.map(({ role }) => role).filter(isUsed),
    outputs,
    close: checkFlag('close', options.close),
    allPairs,
  };
  checkMatrixSize(signature, 1);
  return signature;
}
