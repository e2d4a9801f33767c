// A function that runs in a thread of Node's, Deno's or Bun's, or in a page's worker.

/** Undefined in a browser. Unlike an import, this gives a bundler nothing to resolve. */
const threadsModule = () => globalThis.process?.getBuiltinModule?.('node:worker_threads');

/** Time is counted in ticks of a timer, so that it stands still while the process is suspended. */
const TICK_MS = 50;
const [IDLE_MS, START_MS] = [2000, 30_000];

/** A request that any script answers once it has loaded. */
const GREETING = null;

type Message<Reply> = { reply: Reply } | { error: { name: string; message: string } };

export interface Limit {
  ms: number;
  /** How far the thread's heap may grow. Only Node tells its size. */
  heapBytes?: number;
}

interface Call<Reply> {
  resolve(reply: Reply): void;
  reject(error: Error): void;
  limit: Limit;
}

/** What the workers of Node and of pages have in common. */
interface AnyWorker {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  terminate(): void;
  getHeapStatistics?(): Promise<{ used_heap_size: number }>;
}

/** Calls a script that `serve`s. The thread starts with a call, ends when it is idle, and keeps a process alive only while it works. */
export class Thread<Request, Reply> {
  private readonly url: string;
  private readonly startInPage: (() => Worker) | undefined;
  private readonly calls: Call<Reply>[] = [];
  private worker: AnyWorker | undefined;
  private timer: NodeJS.Timeout | undefined;
  private greeting: Promise<boolean> | undefined;
  private clock = { ticks: 0, leastHeap: Infinity };

  /** Bundlers find a page's worker only where `new Worker` is written with its URL, so the caller supplies that. */
  constructor(url: string, startInPage?: () => Worker) {
    this.url = url;
    this.startInPage = startInPage;
  }

  /** The calls that have not been answered. */
  get load(): number {
    return this.calls.length;
  }

  /** Whether the script loads. It is not tried again once it has failed. */
  canRun(): Promise<boolean> {
    this.greeting ??= this.call(GREETING as Request, [], { ms: START_MS }).then(
      () => true,
      () => (this.greeting = Promise.resolve(false)),
    );
    return this.greeting;
  }

  /** Calls are answered in order. If one passes its limit, the thread is ended and all of them fail. */
  call(request: Request, transfer: ArrayBuffer[] = [], limit: Limit = { ms: Infinity }): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.start().postMessage(request, transfer);
      if (this.calls.push({ resolve, reject, limit }) === 1) this.restartClock();
    });
  }

  start(): AnyWorker {
    if (this.worker) return this.worker;
    const receive = (message: Message<Reply>): unknown => worker === this.worker && this.receive(message);
    const fail = (error: Error): unknown => worker === this.worker && this.end(error);
    const worker = (this.startInPage && !threadsModule() ? this.pageWorker : this.nodeWorker).call(this, receive, fail);
    this.worker = worker;
    this.timer = setInterval(() => this.tick(worker), TICK_MS);
    this.restartClock();
    return worker;
  }

  private nodeWorker(receive: (message: Message<Reply>) => void, fail: (error: Error) => void): AnyWorker {
    // The process's own flags, such as --input-type or --inspect, are not meant for this script.
    const worker = new (threadsModule().Worker)(new URL(this.url), { execArgv: [] });
    worker.on('message', receive).on('error', fail).on('messageerror', fail);
    worker.on('exit', () => fail(new Error('a thread has ended')));
    worker.unref();
    return worker;
  }

  private pageWorker(receive: (message: Message<Reply>) => void, fail: (error: Error) => void): AnyWorker {
    const worker = this.startInPage?.() as Worker;
    worker.onmessage = ({ data }) => receive(data);
    worker.onmessageerror = () => fail(new Error('a reply could not be read'));
    worker.onerror = (event) => {
      // Otherwise the error would also be the page's.
      event.preventDefault();
      fail(new Error('a worker has failed'));
    };
    return worker;
  }

  private end(error: Error): void {
    clearInterval(this.timer);
    this.worker?.terminate();
    this.worker = this.greeting = undefined;
    for (const { reject } of this.calls.splice(0)) reject(error);
  }

  private receive(message: Message<Reply>): void {
    if ('reply' in message) this.calls.shift()?.resolve(message.reply);
    else this.calls.shift()?.reject(Object.assign(new Error(), message.error));
    this.restartClock();
  }

  private restartClock(): void {
    this.clock = { ticks: 0, leastHeap: Infinity };
    // A page's timer is a number.
    if (this.calls.length > 0) this.timer?.ref?.();
    else this.timer?.unref?.();
  }

  /** The heap is watched from here, as under Node's `resourceLimits` an array that outgrows it aborts the whole process. */
  private async tick(worker: AnyWorker): Promise<void> {
    const { clock } = this;
    const { ms, heapBytes } = this.calls[0]?.limit ?? { ms: IDLE_MS };
    if (++clock.ticks * TICK_MS > ms) return this.end(new Error('the work on it does not end'));
    if (heapBytes === undefined) return;
    const heap = await worker.getHeapStatistics?.().catch(() => undefined);
    if (!heap || clock !== this.clock || worker !== this.worker) return;
    clock.leastHeap = Math.min(clock.leastHeap, heap.used_heap_size);
    if (heap.used_heap_size > clock.leastHeap + heapBytes) this.end(new Error('the work on it fills the memory'));
  }
}

/** In a thread's script. `movedOf` gives the buffers of a reply that are handed over rather than copied. */
export function serve<Request, Reply>(
  answer: (request: Request) => Promise<Reply>,
  movedOf: (reply: Reply) => ArrayBufferLike[] = () => [],
): void {
  const port = (threadsModule()?.parentPort ?? globalThis) as unknown as MessagePort;
  async function respond(request: Request | typeof GREETING): Promise<void> {
    if (request === GREETING) return port.postMessage({ reply: undefined });
    const reply = await answer(request);
    port.postMessage({ reply }, [...new Set(movedOf(reply))] as ArrayBuffer[]);
  }
  let last = Promise.resolve();
  port.onmessage = ({ data }) => {
    last = last
      .then(() => respond(data))
      // A cloned error would lose its own fields.
      .catch((error) => port.postMessage({ error: { ...error, name: error.name, message: error.message } }));
  };
}
