import type { Build } from '../build.js';
import type { Instance, Work } from '../instance.js';
import type { Plan } from '../plan.js';
import { startThread, type Thread } from './hosts.js';
import type { Reply } from './messages.js';
import { type Parcel, pack } from './parcel.js';
import script from './script.js?text';

/** A job that workers may help with. */
export interface SharedJob {
  build: Build;
  plan: Plan;
  /** The calling thread's. */
  instance(): Instance;
  /** The most threads that it may use, the calling one included. */
  threads: number;
}

export interface Task {
  job: SharedJob;
  work: Work;
  resolve(): void;
  reject(error: unknown): void;
}

export interface WorkerEvents {
  /** The worker can take another task. */
  onRoom(): void;
  /** It has ended, and left these tasks undone. */
  onEnd(worker: PoolWorker, undone: Task[]): void;
}

/** Enough to keep a worker busy while the calling thread computes a chunk of its own. */
export const TASKS_PER_WORKER = 3;

/** A chunk takes milliseconds, and a browser may end a worker without a word. */
const MAX_SILENCE_MS = 10_000;

/** One worker, with the tasks that it has been sent. */
export class PoolWorker {
  /** Until then it is sent nothing, so no call ever waits for one to start. */
  started = false;
  private ended = false;
  private readonly thread: Thread;
  private readonly events: WorkerEvents;
  private readonly sent: { task: Task; parcel: Parcel }[] = [];
  private readonly spareBuffers: ArrayBuffer[] = [];
  private readonly builds: Build[] = [];
  private readonly jobs = new Set<SharedJob>();
  /** It also keeps a process alive while a reply is due. */
  private watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(events: WorkerEvents) {
    this.events = events;
    this.thread = startThread(
      script,
      (reply) => this.receive(reply),
      () => this.end(),
    );
  }

  /** How many more tasks it can take. */
  get room(): number {
    return this.started ? TASKS_PER_WORKER - this.sent.length : 0;
  }

  take(task: Task): void {
    const { job } = task;
    try {
      const parcel = pack(job.plan, task.work, this.spareBuffers.pop());
      if (!this.jobs.has(job)) this.open(job);
      this.thread.send({ kind: 'run', job: job.plan.id, work: parcel.work, buffer: parcel.buffer }, [parcel.buffer]);
      if (this.sent.push({ task, parcel }) === 1) this.watch();
    } catch {
      this.end(task);
    }
  }

  close(job: SharedJob): void {
    if (this.jobs.delete(job)) this.thread.send({ kind: 'close', job: job.plan.id });
  }

  private open(job: SharedJob): void {
    const { build, plan } = job;
    if (!this.builds.includes(build)) {
      this.thread.send({ kind: 'compile', build: this.builds.length, module: build.module, float32: build.float32 });
      this.builds.push(build);
    }
    // A view would be sent with all of its buffer.
    const inputs = plan.inputs.map((input) => ({ ...input, fixed: input.fixed?.slice() }));
    this.thread.send({ kind: 'open', build: this.builds.indexOf(build), plan: { ...plan, inputs } });
    this.jobs.add(job);
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    if (this.sent.length > 0) this.watchdog = setTimeout(() => this.end(), MAX_SILENCE_MS);
  }

  private receive(reply: Reply): void {
    if (this.ended) return;
    if (reply === 'idle') {
      if (this.sent.length === 0) this.end();
      return;
    }
    if (reply === 'ready') {
      this.started = true;
    } else {
      const [{ task, parcel }] = this.sent.splice(0, 1);
      try {
        parcel.unpack(reply);
        task.resolve();
      } catch (error) {
        task.reject(error);
      }
      this.spareBuffers.push(reply);
      this.watch();
    }
    this.events.onRoom();
  }

  private end(...unsent: Task[]): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.watchdog);
    this.thread.end();
    this.events.onEnd(this, [...this.sent.map(({ task }) => task), ...unsent]);
  }
}
