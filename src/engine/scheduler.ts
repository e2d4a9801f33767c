import type { Backend } from '../batch/backend.js';
import type { Chunk, ResultArrays } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { type FloatArrayType, Run } from '../batch/run.js';
import type { EvaluateOptions, FloatArray, MethodOptions } from '../batch/types.js';
import { abortable } from '../util/abortable.js';
import { Fuse } from '../util/fuse.js';
import { semaphore } from '../util/semaphore.js';
import { TimeSlicer } from '../util/time-slicer.js';
import type { Operation } from './operations.js';

/** An `allPairs` call holds its solved rows, up to 32 MiB of them, from its first chunk to its last. */
const MAX_PAIRED_CALLS = 2;

/** Feeds the chunks of all of an engine's calls to its back end, a few at a time. */
export interface Scheduler {
  /** Blown when the engine is destroyed. */
  fuse: Fuse;
  run(
    job: Job,
    operation: Operation,
    options: EvaluateOptions<string>,
    ArrayType?: FloatArrayType,
  ): Promise<ResultArrays>;
  /** For a job with one output. */
  runOne(job: Job, operation: Operation, options: MethodOptions): Promise<FloatArray>;
}

export function schedulerFor(backend: Backend<Operation>, DefaultArrayType: FloatArrayType): Scheduler {
  const fuse = new Fuse();
  const slicer = new TimeSlicer();
  const holdSlot = semaphore(backend.concurrency);
  const holdPairs = semaphore(MAX_PAIRED_CALLS);

  const run: Scheduler['run'] = (job, operation, options, ArrayType = DefaultArrayType) => {
    const { signal } = options;
    const runChunks = async (): Promise<ResultArrays> => {
      fuse.check();
      const run = new Run(job, options, ArrayType);
      const runner = backend.open(job, operation);
      const pending: Promise<Chunk>[] = [];
      let ended = false;
      const compute = async (chunk: Chunk): Promise<Chunk> => {
        await slicer.pauseIfDue();
        fuse.check();
        signal?.throwIfAborted();
        if (!ended) await runner.run(chunk);
        return chunk;
      };
      try {
        if (runner.prepare && job.rows > 0) await abortable(runner.prepare(), signal);
        for (const chunk of run.chunks(runner.chunkValues)) {
          const computed = holdSlot(() => compute(chunk), signal);
          // Its failure is raised when its turn comes.
          computed.catch(() => {});
          if (pending.push(computed) === backend.concurrency) run.accept(await (pending.shift() as Promise<Chunk>));
        }
        while (pending.length > 0) run.accept(await (pending.shift() as Promise<Chunk>));
        return run.finish();
      } finally {
        ended = true;
        // Nothing may write to the caller's arrays once the call has settled.
        await Promise.allSettled(pending);
        runner.close?.();
      }
    };
    return job.allPairs ? holdPairs(runChunks, signal) : runChunks();
  };

  return {
    fuse,
    run,
    async runOne(job, operation, options) {
      const [name] = job.outputs;
      return (await run(job, operation, { ...options, into: { [name]: options.into } } as EvaluateOptions<string>))[
        name
      ] as FloatArray;
    },
  };
}
