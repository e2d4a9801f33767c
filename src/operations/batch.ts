// The arguments and results of `evaluate`, whose outputs come from two operations.
import { checkParts } from '../batch/checks.js';
import type { Description } from '../batch/description.js';
import { fieldsOf, inputsFrom, type Job, type JobOptions, jobOf } from '../batch/job.js';
import { findOutputs } from '../batch/signature.js';
import type { CallOptions, CloseOption, Distributions, FloatArray, NumberArray, ResultArray } from '../batch/types.js';
import type { KernelOf, LayoutsOption, RowArguments } from '../gpu/types.js';
import { checkKeys } from '../util/checks.js';
import type { EVALUATION } from './evaluate.js';
import type { MIXING } from './mixture.js';
import type { NeededBy, OutputNameOf, TakenBy } from './operation.js';

export type OutputName = OutputNameOf<typeof EVALUATION>;
export type MixtureOutput = OutputNameOf<typeof MIXING>;
export type BatchOutput = OutputName | MixtureOutput;

type Described = typeof EVALUATION | typeof MIXING;
type IndexOutput = Extract<Described['outputs'][number], { isIndex: true }>['name'];

/** Rows of parameters and of what they are evaluated at. An array with one row is broadcast against the others. */
export type Batch = Distributions & {
  /** Compositions: K non-negative shares a row. */
  x?: NumberArray | undefined;
  /** One non-negative weight a row, for the totals. */
  weights?: NumberArray | undefined;
  /** K numbers a row, for `covarianceProduct`. */
  vector?: NumberArray | undefined;
  /** One number for each row of parameters, for `logMixture` and `bestComponent`. The default is 0. */
  logPrior?: NumberArray | undefined;
};

export type Results<Name extends string, Values extends FloatArray> = {
  [N in Name]: N extends IndexOutput ? ReturnType<Uint32Array['slice']> : ResultArray<Values>;
};

export interface EvaluateOptions<Name extends string = OutputName, Values extends FloatArray = FloatArray>
  extends CallOptions,
    CloseOption {
  /** Evaluate every row of `x` against every row of parameters, instead of row against row. */
  allPairs?: boolean | undefined;
  /** Arrays to write the results into, instead of new ones. */
  into?: { [N in Name]?: N extends IndexOutput ? Uint32Array : Values } | undefined;
}

type InputsFor<Name> = NeededBy<Described, Name> | (Name extends MixtureOutput ? 'x' : never);

export interface KernelOptions<Name extends BatchOutput = OutputName, Parameter extends string = 'eta' | 'lambda'>
  extends CloseOption,
    LayoutsOption<NoInfer<Exclude<Name, IndexOutput> | Parameter | 'x' | InputsFor<Name> | TakenBy<Described, Name>>> {
  parts: number;
  parameter: Parameter;
  outputs: readonly Name[];
  /** Evaluate every row of `x` against each of `parameterRows` rows of parameters. */
  allPairs?: boolean | undefined;
}

export type EncodeArguments<
  Name extends BatchOutput = OutputName,
  Parameter extends string = 'eta' | 'lambda',
> = RowArguments<Name | Parameter | InputsFor<Name>, 'x' | 'vector' | 'weights' | 'logPrior'> & {
  /** With `allPairs` only: rows of parameters. */
  parameterRows?: number | undefined;
};

export type Kernel<Name extends BatchOutput = OutputName, Parameter extends string = 'eta' | 'lambda'> = KernelOf<
  EncodeArguments<Name, Parameter>
>;

/** The job for a batch whose fields are the inputs of the one of these operations that has the outputs. */
export function batchJob<Operation extends { description: Description }>(
  operations: readonly Operation[],
  batch: Batch,
  names: readonly string[],
  options: JobOptions,
): [Job, Operation] {
  const [operation, outputs] = findOutputs(operations, names);
  const { description } = operation;
  checkKeys('the batch', batch, ['parts', ...fieldsOf(description)]);
  const inputs = inputsFrom(batch, description);
  return [jobOf(description, { parts: checkParts(batch.parts) }, inputs, outputs, options), operation];
}
