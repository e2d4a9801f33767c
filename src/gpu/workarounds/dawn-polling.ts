// Dawn in Node waits for the GPU by polling in every turn of the event loop. That takes a whole core, and makes so much
// garbage that collecting it stops the thread for 100 ms. A short nap in each turn makes the turns a hundred times fewer.
// dawn-gpu/node-webgpu#17 reports the loop, which in 0.6.2 still runs while work is pending. This can go once it does not.

type Node = {
  process?: { versions?: { node?: string } };
  setImmediate?: (task: () => void) => void;
};

const NAP_MS = 0.1;

/** Never notified, so that a wait on it lasts its time. */
let cell: Int32Array | undefined;

export function inNode(): boolean {
  return Boolean((globalThis as Node).process?.versions?.node);
}

/** Naps until the promise settles. Only for long work, as its end is noticed a nap later. */
export function throttleDawnPolling(work: Promise<unknown>): void {
  let working = inNode() && !globalThis.document;
  const nap = (): void => {
    if (!working) return;
    cell ??= new Int32Array(new SharedArrayBuffer(4));
    Atomics.wait(cell, 0, 0, NAP_MS);
    (globalThis as Node).setImmediate?.(nap);
  };
  const stop = (): void => {
    working = false;
  };
  work.then(stop, stop);
  nap();
}
