// A function that runs in a thread of Node's, Deno's or Bun's.
import type { Transferable, Worker } from 'node:worker_threads';

/** Undefined in a browser. Unlike an import, this gives a bundler nothing to resolve. */
const threadsModule = () => globalThis.process?.getBuiltinModule?.('node:worker_threads');

/** Time is counted in ticks of a timer, so that it stands still while the process is suspended. */
const TICK_MS = 250;
const IDLE_MS = 2000;

type Message<Reply> = 'ready' | { reply: Reply } | { error: { name: string; message: string } };

interface Call<Reply> {
  resolve(reply: Reply): void;
  reject(error: Error): void;
  limitMs: number;
}

/** The thread's script could not be run. */
export class NoThreadError extends Error {}

/** Calls a script that `serve`s. The thread starts with a call, ends when it is idle, and keeps a process alive only while it works. */
export class Thread<Request, Reply> {
  private readonly url: string;
  private readonly calls: Call<Reply>[] = [];
  private worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isReady = false;
  private ticks = 0;

  constructor(url: string) {
    this.url = url;
  }

  /** The calls that have not been answered. */
  get load(): number {
    return this.calls.length;
  }

  /** Calls are answered in order. If one takes longer than its limit, the thread is ended and all of them fail. */
  call(request: Request, transfer: Transferable[] = [], limitMs = Infinity): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.start().postMessage(request, transfer);
      if (this.calls.push({ resolve, reject, limitMs }) === 1) this.restartClock();
    });
  }

  start(): Worker {
    if (this.worker) return this.worker;
    let worker: Worker;
    try {
      // The process's own flags, such as --input-type or --inspect, are not meant for this script.
      worker = new (threadsModule().Worker)(new URL(this.url), { execArgv: [] });
    } catch (error) {
      throw new NoThreadError((error as Error).message);
    }
    worker.on('message', (message) => worker === this.worker && this.receive(message));
    const fail = (error: Error): unknown =>
      worker === this.worker && this.end(this.isReady ? error : new NoThreadError(error.message));
    worker.on('error', fail).on('messageerror', fail);
    worker.on('exit', () => fail(new Error('a thread has ended')));
    worker.unref();
    [this.worker, this.isReady] = [worker, false];
    this.timer = setInterval(() => this.tick(), TICK_MS).unref();
    return worker;
  }

  private end(error: Error): void {
    clearInterval(this.timer);
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.calls.splice(0)) reject(error);
  }

  private receive(message: Message<Reply>): void {
    if (message === 'ready') this.isReady = true;
    else if ('reply' in message) this.calls.shift()?.resolve(message.reply);
    else this.calls.shift()?.reject(Object.assign(new Error(), message.error));
    this.restartClock();
  }

  private restartClock(): void {
    this.ticks = 0;
    if (this.calls.length > 0) this.timer?.ref();
    else this.timer?.unref();
  }

  private tick(): void {
    if (this.isReady && ++this.ticks * TICK_MS > (this.calls[0]?.limitMs ?? IDLE_MS))
      this.end(new Error('the work on it does not end'));
  }
}

/** In a thread's script. `movedOf` gives the buffers of a reply that are handed over rather than copied. */
export function serve<Request, Reply>(
  answer: (request: Request) => Promise<Reply>,
  movedOf: (reply: Reply) => ArrayBufferLike[],
): void {
  const port = threadsModule().parentPort;
  let last = Promise.resolve();
  port?.on('message', (request: Request) => {
    last = last
      .then(() => answer(request))
      .then((reply) => port.postMessage({ reply }, [...new Set(movedOf(reply))] as ArrayBuffer[]))
      // A cloned error would lose its own fields.
      .catch((error) => port.postMessage({ error: { ...error, name: error.name, message: error.message } }));
  });
  port?.postMessage('ready');
}
