import { openSession } from '../../src/cpu/session.js';
import { PoolWorker } from '../../src/cpu/workers/pool-worker.js';

/** Stands in for `cpuBackend`, which keeps small calls on the calling thread, so that a worker computes everything. */
export function cpuBackend(precision) {
  let worker;
  const started = new Promise((resolve) => {
    const onEnd = (_, undone) => {
      for (const task of undone) task.reject(new Error('The worker ended.'));
    };
    worker = new PoolWorker({ onRoom: resolve, onEnd });
  });
  return {
    precision,
    concurrency: 2,
    open(job, { cpu }) {
      const shared = { ...openSession(job, cpu, precision), threads: 2 };
      return {
        chunkValues: shared.chunkValues,
        prepare: () => started,
        run: (work) => new Promise((resolve, reject) => worker.take({ job: shared, work, resolve, reject })),
        close: () => worker.close(shared),
      };
    },
  };
}
