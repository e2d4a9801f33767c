// What the host does to a chunk before and after the GPU has it.
import { addUpTerms, type Chunk, fitsFloat32, floatsOf, isShared, withTermsForTotals } from '../batch/chunk.js';
import { type ByRole, isTotal } from '../batch/description.js';
import { entriesOf, type Job, mapInputs } from '../batch/job.js';
import { SMALLEST_FLOAT32 } from '../batch/limits.js';
import type { FloatArray } from '../batch/types.js';
import type { GpuOperation, KernelSignature, Staged } from './operation.js';

/** A chunk in the form that the shaders compute, with the inputs that the job shares too. */
export interface StagedChunk extends Chunk {
  inputs: ByRole<Float32Array>;
  /** Once the GPU has filled `results`, this fills those of the chunk as it was given. */
  finish(): void;
}

export interface Staging {
  signature: KernelSignature;
  /** Whether the host has to go through every row. */
  narrowsRows: boolean;
  stage(chunk: Chunk): StagedChunk;
}

/** Weights as float32 ones of at most 1, and for each of so many interleaved groups the factor that restores its total. */
function narrowWeights(weights: FloatArray, groups: number): { narrowed: Float32Array; scales: Float64Array } {
  const scales = new Float64Array(Math.min(groups, weights.length)).fill(Number.MIN_VALUE);
  for (let i = 0; i < weights.length; i++) if (weights[i] > scales[i % groups]) scales[i % groups] = weights[i];
  const narrowed = new Float32Array(weights.length);
  for (let i = 0; i < weights.length; i++) {
    const weight = weights[i];
    narrowed[i] = weight > 0 ? Math.max(weight / scales[i % groups], SMALLEST_FLOAT32) : weight === 0 ? 0 : NaN;
  }
  return { narrowed, scales };
}

function restoreTotals({ outputs }: Job, { results }: Chunk, scales: Float64Array): void {
  for (const { name } of outputs.filter(isTotal)) {
    const sums = results[name] as FloatArray;
    const width = sums.length / scales.length;
    for (let i = 0; i < sums.length; i++) sums[i] *= scales[Math.floor(i / width)];
  }
}

/** The inputs that the shaders cannot take as they are: those not in float32, or in another form than the parameters. */
function inputsToNarrow({ description, inputs, parameter }: Job): string[] {
  const isOtherForm = (role: string, form: string): boolean =>
    form !== parameter && description.inputs.some((input) => input.role === role && `${parameter}` in input.forms);
  return entriesOf(inputs)
    .filter(([role, { values, form }]) => role !== 'weights' && (!fitsFloat32(values) || isOtherForm(role, form)))
    .map(([role]) => role);
}

export function stagingOf(job: Job, operation: GpuOperation): Staging {
  const { parts, terms, description, parameter, roles, outputs, close, allPairs } = job;
  const toNarrow = inputsToNarrow(job);
  const narrowing = toNarrow.length > 0 ? operation.narrow(job) : undefined;
  const signature = { parts, terms, description, parameter, roles, outputs, close, allPairs, ...narrowing?.signature };
  const totalsOnHost = outputs.some(isTotal) && !signature.outputs.some(isTotal);
  const shared = mapInputs(job.inputs, ({ values }, role) => (isShared(job, role) ? floatsOf(values) : undefined));
  return {
    signature,
    narrowsRows: toNarrow.some((role) => !shared[role]),
    stage(chunk) {
      const computed = totalsOnHost ? withTermsForTotals(job, chunk) : chunk;
      const inputs = mapInputs(job.inputs, (_, role) =>
        role === 'weights' ? undefined : (shared[role] ?? chunk.inputs[role]),
      );
      const staged = narrowing?.stage({ ...chunk, inputs }) ?? ({ inputs } as Staged);
      const weights = totalsOnHost
        ? undefined
        : chunk.inputs.weights && narrowWeights(chunk.inputs.weights, job.fanOut);
      return {
        ...computed,
        inputs: { ...staged.inputs, weights: weights?.narrowed },
        finish() {
          staged.restore?.(computed.results);
          if (totalsOnHost) addUpTerms(job, computed.results, chunk);
          if (weights) restoreTotals(job, chunk, weights.scales);
        },
      };
    },
  };
}
