import type { Runner } from '../batch/backend.js';
import { addUpTerms, type Chunk, floatsOf, isFloat32, withTermsForTotals } from '../batch/chunk.js';
import { inputsOf, type Job, widthOfInput } from '../batch/job.js';
import { isTotal } from '../batch/outputs.js';
import type { FloatArray } from '../batch/types.js';
import type { GpuContext } from './context.js';
import { napDuring } from './dawn-naps.js';
import type { DeviceKeeper } from './device-keeper.js';
import { WORD_BYTES } from './flags.js';
import { narrowWeights } from './narrow.js';
import type { GpuOperation, Signature, Staged } from './operation.js';
import { recordRows, recordSummaries } from './record-rows.js';
import { roundTrip, STORAGE_USAGE } from './round-trip.js';
import { compileRowPrograms, type RowPrograms } from './row-programs.js';
import { packedSpan, type Span } from './span.js';

/** 2 MiB an array: long enough to hide a round trip, short enough that a copy into untouched memory is no long task. */
const CHUNK_VALUES = 2 ** 19;

/** Narrowing runs on the caller's thread, which should never be held for long. */
const NARROWED_CHUNK_VALUES = 2 ** 18;

const LONG_TRIP_VALUES = 2 ** 15;

/** Computes one job's chunks on the GPU. */
export function gpuRunner(keeper: DeviceKeeper, job: Job, operation: GpuOperation): Runner {
  const { parts, widths, outputs, close, allPairs, fanOut, sharesParameters } = job;
  const { parameters, q } = job.inputs;
  const given = inputsOf(job.inputs).filter(([role]) => role !== 'weights');
  const wide = given.filter(([, { values }]) => !isFloat32(values));
  const narrowsRows = wide.some(([role]) => role !== 'parameters' || !sharesParameters);
  const parameter = parameters?.parameter;
  const narrowing = wide.length > 0 || (q && q.parameter !== parameter) ? operation.narrow(job) : undefined;
  const sharedParameters = sharesParameters && parameters && floatsOf(parameters.values);
  const signature: Signature = {
    parts,
    widths,
    parameter,
    inputs: given.map(([role]) => role),
    outputs,
    close,
    allPairs,
    narrowed: false,
    ...narrowing?.signature,
  };
  const totals = outputs.filter(isTotal);
  const totalsOnHost = totals.length > 0 && !signature.outputs.some(isTotal);
  const key = JSON.stringify([operation.shader.name, signature, sharesParameters]);
  const compile = (context: GpuContext): Promise<RowPrograms> =>
    context.programs.once(key, () => compileRowPrograms(context, operation, signature, sharesParameters));

  // The first chunk on a device solves the shared rows, and the later ones reuse them.
  let solvedOn: GpuContext | undefined;
  let summaries: Span;
  let failed = false;

  const run = async (chunk: Chunk): Promise<void> => {
    const { results, rows, draws } = totalsOnHost ? withTermsForTotals(job, chunk) : chunk;
    const inputs = { ...chunk.inputs, parameters: sharedParameters || chunk.inputs.parameters, weights: undefined };
    const staged = narrowing?.stage({ ...chunk, inputs }) ?? ({ inputs } as Staged);
    const weights = totalsOnHost ? undefined : chunk.inputs.weights && narrowWeights(chunk.inputs.weights, fanOut);
    try {
      await keeper.withContext(async (context) => {
        const programs = await compile(context);
        const trip = roundTrip(context, parts, results, (recorder, upload, spans) => {
          for (const [role, values] of inputsOf(staged.inputs)) {
            if (role !== 'parameters' || !sharesParameters) {
              spans[role] = upload(values, widthOfInput(role, job));
              continue;
            }
            if (solvedOn !== context) {
              const words = programs.summaryWords;
              summaries = packedSpan(context.pool.take(fanOut * words * WORD_BYTES, STORAGE_USAGE), words);
              solvedOn = context;
              recordSummaries(recorder, programs, upload(values, parts), summaries, fanOut);
            }
            spans.summaries = summaries;
          }
          spans.weights = weights && upload(weights.narrowed, 1);
          recordRows(recorder, programs, spans, { rows, fanOut, draws });
        });
        if (rows * fanOut * parts > LONG_TRIP_VALUES) napDuring(trip);
        await trip;
      });
    } catch (error) {
      failed = true;
      throw error;
    }
    staged.restore?.(results);
    if (totalsOnHost) addUpTerms(job, results, chunk);
    if (!weights) return;
    for (const name of totals) {
      const sums = results[name] as FloatArray;
      const width = sums.length / weights.scales.length;
      for (let i = 0; i < sums.length; i++) sums[i] *= weights.scales[Math.floor(i / width)];
    }
  };

  return {
    chunkValues: Math.min(narrowsRows ? NARROWED_CHUNK_VALUES : Infinity, CHUNK_VALUES / operation.cost),
    prepare: () => keeper.withContext(compile),
    run,
    close: () => (failed ? solvedOn?.pool.discard(summaries.buffer) : solvedOn?.pool.giveBack(summaries.buffer)),
  };
}
