import type { Backend } from '../batch/backend.js';
import { valuesPerRow } from '../batch/run.js';
import type { Precision } from '../batch/types.js';
import { openSession } from './session.js';
import type { Twin } from './twins.js';
import { countCores } from './workers/hosts.js';
import { closeShared, runShared } from './workers/pool.js';
import { TASKS_PER_WORKER } from './workers/pool-worker.js';

/** `threads` counts the calling one. */
export function cpuBackend(precision: Precision, threads = Infinity): Backend<{ cpu: Twin }> {
  const usable = Math.min(threads, countCores());
  return {
    precision,
    // Chunks are accepted in order, so as many again may be done or waiting as the workers hold.
    concurrency: usable === 1 ? 1 : 2 * TASKS_PER_WORKER * usable,
    open(job, { cpu }) {
      const session = openSession(job, cpu, precision);
      const { plan, build, chunkValues } = session;
      // Less work than this is done before a worker could have it.
      const worthSharing = 2 * job.rows * valuesPerRow(job) > chunkValues;
      const shared = build && usable > 1 && worthSharing ? { ...session, build, threads: usable } : undefined;
      return {
        chunkValues,
        async run(chunk) {
          if (shared) await runShared(shared, chunk);
          else session.instance().run(plan, chunk);
        },
        close: () => shared && closeShared(shared),
      };
    },
  };
}
