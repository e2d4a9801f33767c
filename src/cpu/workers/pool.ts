// Shares chunks between the calling thread and workers. The calling thread computes whatever no worker has room for,
// so a call finishes even if every worker fails. All engines share the workers.
//
// No library's pool serves here. tinypool and piscina run in Node alone. workerpool runs in pages too, but it is CommonJS,
// which a plain module script cannot import, and it gives a worker one task at a time, so a worker would stand idle
// while the calling thread computes.
import { nextTurn } from '../../util/time-slicer.js';
import type { Work } from '../instance.js';
import { PoolWorker, type SharedJob, TASKS_PER_WORKER, type Task, type WorkerEvents } from './pool-worker.js';

/** A worker takes tens of milliseconds to start, so the first waits until so many chunks have had to queue. */
const BACKLOG_FOR_WORKERS = 8;

const queue: Task[] = [];
const workers: PoolWorker[] = [];
let backlog = 0;
let workersStart = true;
let computing = false;

const events: WorkerEvents = {
  onRoom: dispatch,
  onEnd(worker, undone) {
    workers.splice(workers.indexOf(worker), 1);
    workersStart &&= worker.started;
    backlog = 0;
    queue.unshift(...undone);
    dispatch();
  },
};

/** Adds a worker, unless those that are still starting can take all that waits. */
function growFor(threads: number): void {
  if (++backlog <= BACKLOG_FOR_WORKERS || !workersStart || workers.length >= threads - 1) return;
  if (workers.filter(({ started }) => !started).length * TASKS_PER_WORKER >= queue.length) return;
  try {
    workers.push(new PoolWorker(events));
  } catch {
    workersStart = false;
  }
}

/** The one with the most room, if any has some. */
function workerFor({ threads }: SharedJob): PoolWorker | undefined {
  let best: PoolWorker | undefined;
  for (const worker of workers.slice(0, threads - 1)) if (worker.room > (best?.room ?? 0)) best = worker;
  return best;
}

function dispatch(): void {
  while (queue.length > 1) {
    const worker = workerFor(queue[0].job);
    // No worker gets more than is left to the calling thread, which would otherwise wait for it at a call's end.
    if (!worker || TASKS_PER_WORKER - worker.room >= queue.length - 1) break;
    worker.take(queue.shift() as Task);
  }
  if (queue.length > 0 && !computing) computeQueue();
}

async function computeQueue(): Promise<void> {
  computing = true;
  while (queue.length > 0) {
    // Lets the workers' replies in, and the application's own events.
    await nextTurn();
    const task = queue.shift() as Task;
    const { plan, instance, threads } = task.job;
    if (queue.length > 0) growFor(threads);
    try {
      instance().run(plan, task.work);
      task.resolve();
    } catch (error) {
      task.reject(error);
    }
  }
  computing = false;
}

export function runShared(job: SharedJob, work: Work): Promise<void> {
  return new Promise((resolve, reject) => {
    queue.push({ job, work, resolve, reject });
    dispatch();
  });
}

export function closeShared(job: SharedJob): void {
  for (const worker of workers) worker.close(job);
}
