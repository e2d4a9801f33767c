import type { Chunk } from './chunk.js';
import type { Job } from './job.js';
import type { Precision } from './types.js';

/** Computes the chunks of one job. */
export interface Runner {
  /** The most values that a chunk should hold in one array. It is read after `prepare`. */
  readonly chunkValues: number;
  /** Work that need not hold up other jobs' chunks, such as compiling. */
  prepare?(): Promise<unknown>;
  /** Fills the chunk's results. Invalid rows come out as NaN. */
  run(chunk: Chunk): Promise<void>;
  close?(): void;
}

/** `Operation` is what the back end needs to know of a kind of job. */
export interface Backend<Operation> {
  /** Of its arithmetic, whatever the type of the arrays. */
  readonly precision: Precision;
  /** How many chunks may be under way at once, over all jobs. */
  readonly concurrency: number;
  open(job: Job, operation: Operation): Runner;
  /** Frees what it holds. Work in flight rejects with the reason. */
  destroy?(reason: Error): void;
}
