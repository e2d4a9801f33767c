import type { Backend } from '../batch/backend.js';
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
    concurrency: usable === 1 ? 1 : (TASKS_PER_WORKER + 1) * usable,
    open(job, { cpu }) {
      const session = openSession(job, cpu, precision);
      const { plan, build, chunkValues } = session;
      const shared = build && usable > 1 ? { ...session, build, threads: usable } : undefined;
      return {
        chunkValues,
        async run(chunk) {
          // A job of one chunk is done before a worker could have it.
          if (shared && chunk.rows < job.rows) await runShared(shared, chunk);
          else session.instance().run(plan, chunk);
        },
        close: () => shared && closeShared(shared),
      };
    },
  };
}
