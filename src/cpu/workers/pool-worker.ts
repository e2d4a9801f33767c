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
  private readonly jobs = new Map<SharedJob, number>();
  private openedJobs = 0;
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
      const id = this.jobs.get(job) ?? this.open(job);
      this.thread.send({ kind: 'run', job: id, work: parcel.work, buffer: parcel.buffer }, [parcel.buffer]);
      if (this.sent.push({ task, parcel }) === 1) this.watch();
    } catch {
      this.end(task);
    }
  }

  close(job: SharedJob): void {
    const id = this.jobs.get(job);
    if (id !== undefined) this.thread.send({ kind: 'close', job: id });
    this.jobs.delete(job);
  }

  private open(job: SharedJob): number {
    const id = this.openedJobs++;
    const { build, plan } = job;
    if (!this.builds.includes(build)) {
      this.thread.send({ kind: 'compile', build: this.builds.length, module: build.module, float32: build.float32 });
      this.builds.push(build);
    }
    this.thread.send({ kind: 'open', job: id, build: this.builds.indexOf(build), plan });
    this.jobs.set(job, id);
    return id;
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
