import type { FloatArray } from '../batch/types.js';

export interface PlannedInput {
  role: string;
  /** The values in one row. */
  width: number;
  /** All its values, if every row reads the same ones. Otherwise each chunk brings its own. */
  fixed: FloatArray | undefined;
  /** Whether it goes to the program as float64 at either precision. */
  float64: boolean;
  /** The program's function that then turns it into reals, if the kernel does not read it as it is. */
  narrow: 'narrowLogits' | 'narrowShares' | undefined;
}

/** An output with a value, or several, for each row. */
export interface PlannedOutput {
  name: string;
  width: number;
  /** Otherwise only its total is. */
  wanted: boolean;
  /** The output that adds it up, if that is wanted. */
  total: string | undefined;
}

/** All that a kernel needs to know of a job, as plain data that can be sent to a worker. */
export interface Plan {
  /** No other plan has it. */
  id: number;
  /** The names of two functions of a program. */
  prepare: string;
  compute: string;
  parts: number;
  /** Of a linear model. */
  terms: number;
  fanOut: number;
  /** The parameter rows that every row meets, or 0 if each row has its own. */
  sharedRows: number;
  needsMeans: boolean;
  needsSecondOrder: boolean;
  close: boolean;
  inLogits: boolean;
  qInLogits: boolean;
  inputs: PlannedInput[];
  outputs: PlannedOutput[];
}

/** A plan with more shared values than this takes too long to load again whenever jobs take turns. */
const MAX_RELOADED_VALUES = 2 ** 12;

/** Memory never shrinks, so an instance that has held a larger result is not worth keeping. */
const MAX_KEPT_VALUES = 2 ** 20;

export function needsOwnInstance({ inputs, outputs, parts, fanOut }: Plan): boolean {
  return (
    inputs.some(({ fixed }) => fixed && fixed.length > Math.max(parts, MAX_RELOADED_VALUES)) ||
    outputs.some(({ width }) => width * fanOut > MAX_KEPT_VALUES)
  );
}
