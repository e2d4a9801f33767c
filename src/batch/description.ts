// What an operation takes and gives. Checks, kernels' arguments, types and shader flags all follow from this.
import type { FieldRule } from './fields.js';

/** An input's name in the shaders and their CPU twins. */
export type Role = string;
export type ByRole<Value> = Record<Role, Value | undefined>;

export interface Shape {
  parts: number;
  /** Of a linear model. */
  terms?: number | undefined;
}

export interface InputDescription {
  role: Role;
  /** The names under which a caller may give it, such as `eta` and `lambda`, and what is valid under each. */
  forms: Record<string, FieldRule>;
  /** The values in a row. The default is one for each part. */
  width?(shape: Shape): number;
  /**
   * What it has a row for, if not for each row of the batch. A `distribution` is the same as that, except with
   * `allPairs`. A `result` is a pair of the two. The whole `call` has one row.
   */
  per?: 'distribution' | 'result' | 'call';
  /** Whether only the outputs that name it need it. */
  optional?: boolean;
}

export interface Output {
  name: string;
  /** A row has one value, K values or K × K. */
  rank: 0 | 1 | 2;
  /** The highest moment of the distribution that it is made from. */
  order: 0 | 1 | 2;
  /** An optional input that it cannot do without. */
  needs?: Role;
  /** An optional input that it uses if it is given. */
  takes?: Role;
  /** For a total: the output whose rows it adds up. */
  sumOf?: string;
  /** Its error bound in float32, if not the usual one for its rank and order. */
  bound?: number;
  /** Whether its values are row numbers, and so whole. An invalid row then gets NO_INDEX in place of NaN. */
  isIndex?: boolean;
}

export interface Description {
  inputs: readonly InputDescription[];
  outputs: readonly Output[];
  /** Whether an input holds shares, which the option `close` divides by their sum. */
  closes?: boolean;
  /**
   * With `allPairs`, each row of x meets every row of parameters. There is `each` a result for every pair, or a row's
   * pairs are `reduced` to one. Without this there is no such option.
   */
  pairs?: 'each' | 'reduced';
  /** Whether each row gives `count` seeded draws. */
  draws?: boolean;
  /** About how many times longer a row takes than its mean does. The default is 1. */
  cost?(shape: Shape): number;
}

export const NO_INDEX = 2 ** 32 - 1;

export function isTotal({ sumOf }: Output): boolean {
  return sumOf !== undefined;
}

export function widthOf({ rank }: Output, parts: number): number {
  return parts ** rank;
}

/** The output with a row for each result that has to be computed for this one. */
export function rowOutputFor({ outputs }: Description, output: Output): Output {
  return isTotal(output) ? (outputs.find(({ name }) => name === output.sumOf) as Output) : output;
}

export function inputOf({ inputs }: Description, role: Role): InputDescription | undefined {
  return inputs.find((input) => input.role === role);
}
