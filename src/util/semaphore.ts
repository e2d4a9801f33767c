import { abortable } from './abortable.js';

/** Runs `work` once it is admitted. The signal only ends the wait. */
export type Hold = <Value>(work: () => Promise<Value>, signal: AbortSignal | undefined) => Promise<Value>;

/** Admits so many holders at a time, first come first served. */
export function semaphore(free: number): Hold {
  // A Set keeps its order, and unlike a long array gives up its first entry in constant time.
  const waiting = new Set<() => void>();
  const release = (): void => {
    const [next] = waiting;
    if (waiting.delete(next)) next();
    else free++;
  };
  return async (work, signal) => {
    if (free > 0) {
      free--;
    } else {
      const turn = new Promise<void>((resolve) => waiting.add(resolve));
      await abortable(turn, signal).catch((reason) => {
        turn.then(release);
        throw reason;
      });
    }
    try {
      return await work();
    } finally {
      release();
    }
  };
}
