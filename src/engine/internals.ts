import type { ResultArrays } from '../batch/chunk.js';
import type { Shape } from '../batch/description.js';
import type { Job } from '../batch/job.js';
import type { FloatArrayType, RunOptions } from '../batch/run.js';
import { findOutputs, optionsOf, type SignatureOptions, signatureOf } from '../batch/signature.js';
import type { FloatArray, MethodOptions } from '../batch/types.js';
import type { KernelRequest, KernelStage } from '../gpu/kernel.js';
import { withLayouts } from '../gpu/slots.js';
import type { KernelOf, Layout } from '../gpu/types.js';
import type { Operation } from '../operations/operation.js';
import { checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { referenceFor } from './evaluate-sync.js';

/** Runs any operation. The functions that take an engine use this, and a bundle has only those that it imports. */
export interface EngineInternals {
  run(job: Job, operation: Operation, options: RunOptions, ArrayType?: FloatArrayType): Promise<ResultArrays>;
  prepare(request: KernelRequest): Promise<KernelOf<object>>;
}

export function internalsOf(engine: object): EngineInternals {
  const internals = (engine as { internals?: EngineInternals } | undefined)?.internals;
  if (!internals) throw new TypeError(`Expected an engine from createEngine; got ${show(engine)}.`);
  return internals;
}

/** For a job with one output, whose `into` and result are that array itself. */
export async function runOne(
  internals: EngineInternals,
  job: Job,
  operation: Operation,
  options: MethodOptions,
): Promise<FloatArray> {
  const [{ name }] = job.outputs;
  const results = await internals.run(job, operation, { ...options, into: { [name]: options.into } });
  return results[name] as FloatArray;
}

export interface PrepareOptions extends SignatureOptions {
  outputs: readonly string[];
  layouts?: Record<string, Layout | undefined> | undefined;
}

/** Checks the options of a `prepare`, which may have the keys of its shape too. */
export function stageFor(
  operations: readonly Operation[],
  options: PrepareOptions,
  shapeKeys: string[],
  shapeOf: () => Shape,
): KernelStage {
  checkKeys('the options of prepare', options, [...shapeKeys, 'parameter', 'outputs', 'close', 'allPairs', 'layouts']);
  const shape = shapeOf();
  const [operation, outputs] = findOutputs(operations, options.outputs);
  const { description } = operation;
  const signature = signatureOf(description, shape, outputs, options);
  const known = [...shapeKeys, 'outputs', ...(signature.parameter ? ['parameter'] : []), ...optionsOf(description)];
  checkKeys(`the options for ${outputs[0].name}`, options, [...known, 'layouts']);
  return {
    operation: operation.gpu,
    signature: withLayouts(signature, options.layouts),
    reference: referenceFor(operation),
  };
}
