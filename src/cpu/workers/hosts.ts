// Threads in Node, Deno and Bun, and in a browser.
import type { Reply, Request } from './messages.js';

interface NodeModules {
  os: typeof import('node:os');
  worker_threads: typeof import('node:worker_threads');
}

export interface Thread {
  send(request: Request, transfer?: ArrayBuffer[]): void;
  end(): void;
}

/** Undefined in a browser. Unlike an import, this gives a bundler nothing to resolve. */
export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  return globalThis.process?.getBuiltinModule?.(`node:${name}`) as NodeModules[Name] | undefined;
}

let cores: number | undefined;

/** It is asked once, as Node reads several files to answer. */
export function countCores(): number {
  cores ??= nodeModule('os')?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
  return cores;
}

/** Throws, or calls `onFailure`, where workers are missing or forbidden. The thread never keeps a process alive. */
export function startThread(script: string, onReply: (reply: Reply) => void, onFailure: () => void): Thread {
  const threads = nodeModule('worker_threads');
  if (threads) {
    // The process's own flags, such as --input-type or --inspect, are not meant for this script.
    const worker = new threads.Worker(script, { eval: true, execArgv: [] });
    worker.on('message', onReply).on('messageerror', onFailure).on('error', onFailure).on('exit', onFailure);
    worker.unref();
    return { send: (request, transfer) => worker.postMessage(request, transfer), end: () => void worker.terminate() };
  }
  const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  const worker = new Worker(url, { name: 'continuous-categorical' });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = onFailure;
  worker.onerror = (event) => {
    // The page computes the worker's chunks itself, so this is no error of the application's.
    event.preventDefault();
    onFailure();
  };
  return {
    send: (request, transfer = []) => worker.postMessage(request, transfer),
    end() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
