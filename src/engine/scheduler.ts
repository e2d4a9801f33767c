import type { Backend } from '../batch/backend.js';
import type { Chunk, ResultArrays } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { type FloatArrayType, Run, type RunOptions } from '../batch/run.js';
import type { Operation } from '../operations/operation.js';
import { abortable } from '../util/abortable.js';
import type { FailureLatch } from '../util/failure-latch.js';
import { type Hold, semaphore } from '../util/semaphore.js';
import { TimeSlicer } from '../util/time-slicer.js';

/** An `allPairs` call holds its solved rows, up to 32 MiB of them, from its first chunk to its last. */
const MAX_PAIRED_CALLS = 2;

/** Feeds the chunks of all of an engine's calls to its back end, a few at a time. */
export class Scheduler {
  /** Fails when the engine is destroyed. */
  private readonly latch: FailureLatch;
  private readonly backend: Backend<Operation>;
  private readonly slicer = new TimeSlicer();
  private readonly holdSlot: Hold;
  private readonly holdPairs = semaphore(MAX_PAIRED_CALLS);

  constructor(backend: Backend<Operation>, latch: FailureLatch) {
    this.latch = latch;
    this.backend = backend;
    this.holdSlot = semaphore(backend.concurrency);
  }

  run(job: Job, operation: Operation, options: RunOptions, ArrayType: FloatArrayType): Promise<ResultArrays> {
    const runChunks = (): Promise<ResultArrays> => this.runChunks(job, operation, options, ArrayType);
    return job.allPairs ? this.holdPairs(runChunks, options.signal) : runChunks();
  }

  private async runChunks(
    job: Job,
    operation: Operation,
    options: RunOptions,
    ArrayType: FloatArrayType,
  ): Promise<ResultArrays> {
    const { backend, latch } = this;
    const { signal } = options;
    latch.throwIfFailed();
    const run = new Run(job, options, ArrayType);
    const runner = backend.open(job, operation);
    const pending: Promise<Chunk>[] = [];
    let ended = false;
    const compute = async (chunk: Chunk): Promise<Chunk> => {
      await this.slicer.pauseIfDue();
      latch.throwIfFailed();
      signal?.throwIfAborted();
      if (!ended) await runner.run(chunk);
      return chunk;
    };
    const accept = (chunk: Chunk): void => {
      latch.throwIfFailed();
      run.accept(chunk);
    };
    try {
      if (runner.prepare && job.rows > 0) await abortable(runner.prepare(), signal);
      for (const chunk of run.chunks(runner.chunkValues)) {
        const computed = this.holdSlot(() => compute(chunk), signal);
        // Its failure is raised when its turn comes.
        computed.catch(() => {});
        if (pending.push(computed) === backend.concurrency) accept(await (pending.shift() as Promise<Chunk>));
      }
      while (pending.length > 0) accept(await (pending.shift() as Promise<Chunk>));
      return run.finish();
    } finally {
      ended = true;
      // Nothing may write to the caller's arrays once the call has settled.
      await Promise.allSettled(pending);
      runner.close?.();
    }
  }
}
