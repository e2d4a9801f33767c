import type { Runner } from '../batch/backend.js';
import type { Chunk } from '../batch/chunk.js';
import { widthOf } from '../batch/description.js';
import { entriesOf, type Job } from '../batch/job.js';
import { costOf, widthOfInput } from '../batch/signature.js';
import type { FloatArray } from '../batch/types.js';
import type { GpuContext } from './context.js';
import { WORD_BYTES } from './flags.js';
import { recordRows, recordSummaries, type Spans } from './record-rows.js';
import { Recorder } from './recorder.js';
import { roundTrip, STORAGE_USAGE, type Trip } from './round-trip.js';
import { packedSpan, type Span } from './span.js';
import type { StagedChunk, Staging } from './staging.js';
import type { CompiledPlan } from './trusted-plan.js';
import { throttleDawnPolling } from './workarounds/dawn-polling.js';
import { inPlainMemory } from './workarounds/plain-memory.js';

/** 2 MiB an array: long enough to hide a round trip, short enough that a copy into untouched memory is no long task. */
const CHUNK_VALUES = 2 ** 19;

/** Narrowing runs on the caller's thread, which should never be held for long. */
const NARROWED_CHUNK_VALUES = 2 ** 18;

const LONG_TRIP_VALUES = 2 ** 15;

/** Does the work on a device, with the job's plan as compiled for that. */
export type WithPlan = (work: (context: GpuContext, compiled: CompiledPlan) => Promise<void>) => Promise<void>;

/** A single row is broadcast. */
function upload(trip: Trip, values: Float32Array, width: number): Span {
  const span = packedSpan(trip.upload(inPlainMemory(values)), width);
  return values.length === width ? { ...span, stride: 0 } : span;
}

/** Computes one job's chunks on the GPU. */
export class GpuRunner implements Runner {
  readonly chunkValues: number;
  private readonly job: Job;
  private readonly withPlan: WithPlan;
  private readonly staging: Staging;
  /** The first chunk on a device solves the shared parameter rows, and the later ones reuse them. */
  private solved: { context: GpuContext; summaries: Span } | undefined;
  private failed = false;

  constructor(job: Job, staging: Staging, withPlan: WithPlan) {
    this.job = job;
    this.staging = staging;
    this.withPlan = withPlan;
    this.chunkValues = Math.min(
      this.staging.narrowsRows ? NARROWED_CHUNK_VALUES : Infinity,
      CHUNK_VALUES / costOf(job),
    );
  }

  prepare(): Promise<unknown> {
    return this.withPlan(async () => {});
  }

  async run(chunk: Chunk): Promise<void> {
    const staged = this.staging.stage(chunk);
    try {
      await this.withPlan(async (context, compiled) => {
        const done = roundTrip(context, (trip) => this.record(context, compiled, trip, staged));
        if (chunk.rows * this.job.parameterRows * this.job.parts > LONG_TRIP_VALUES) throttleDawnPolling(done);
        await done;
      });
    } catch (error) {
      this.failed = true;
      throw error;
    }
    staged.finish();
  }

  close(): void {
    if (this.failed) this.solved?.context.pool.discard(this.solved.summaries.buffer);
    else this.solved?.context.pool.giveBack(this.solved.summaries.buffer);
  }

  private record(context: GpuContext, { plan, programs }: CompiledPlan, trip: Trip, chunk: StagedChunk): void {
    const { signature, shared } = plan;
    const { parts, parameterRows, fanOut } = this.job;
    const recorder = new Recorder(context, programs, trip.pass, false);
    const spans: Spans = {};
    for (const output of signature.outputs) {
      const values = chunk.results[output.name] as FloatArray;
      const View = output.isIndex ? Uint32Array : Float32Array;
      const receive = (memory: ArrayBuffer, at: number): void => values.set(new View(memory, at, values.length));
      spans[output.name] = packedSpan(trip.download(values.length * WORD_BYTES, receive), widthOf(output, parts));
    }
    for (const [role, values] of entriesOf(chunk.inputs)) {
      if (role !== 'parameters' || !shared) spans[role] = upload(trip, values, widthOfInput(signature, role));
    }
    if (shared && this.solved?.context !== context) {
      const buffer = context.pool.take(parameterRows * shared.summaryWords * WORD_BYTES, STORAGE_USAGE);
      this.solved = { context, summaries: packedSpan(buffer, shared.summaryWords) };
      const parameters = upload(trip, chunk.inputs.parameters as Float32Array, parts);
      recordSummaries(recorder, plan, parameters, this.solved.summaries, parameterRows);
    }
    spans.summaries = this.solved?.summaries;
    recordRows(recorder, plan, spans, { rows: chunk.rows, parameterRows, fanOut, draws: chunk.draws });
  }
}
