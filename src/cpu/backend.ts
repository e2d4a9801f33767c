import type { Backend } from '../batch/backend.js';
import type { Chunk } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { costOf } from '../batch/signature.js';

/** Computes the chunks of one job in float64. */
export interface Evaluator {
  run(chunk: Chunk): void;
}

export interface CpuOperation {
  Evaluator: new (job: Job) => Evaluator;
}

/** A few milliseconds of work. */
export const CHUNK_VALUES = 2 ** 14;

export const cpuBackend: Backend<{ cpu: CpuOperation }> = {
  precision: 'float64',
  concurrency: 1,
  open(job, { cpu }) {
    const evaluator = new cpu.Evaluator(job);
    return { chunkValues: CHUNK_VALUES / costOf(job), run: async (chunk) => evaluator.run(chunk) };
  },
};
