// Some damaged files keep a format's library looping or fill its memory, so it runs in a thread that can be ended. In a bundle that
// lacks the thread's script, the calling thread does the work.
import { Thread } from '../../util/thread.js';
import { expectSound } from './format.js';
import type { Input } from './input.js';

/** Many times what the slowest codec and encoding take. Of Arrow, only the metadata are decoded there. */
const LEAST = { Arrow: { ms: 1000, heap: 2 ** 23 }, Parquet: { ms: 2000, heap: 2 ** 26 } };
const [MS_PER_BYTE, HEAP_PER_BYTE] = [0.0005, 100];

const PAGE_WORKERS = {
  Arrow: () => new Worker(new URL('./arrow-thread.js', import.meta.url), { type: 'module' }),
  Parquet: () => new Worker(new URL('./parquet-thread.js', import.meta.url), { type: 'module' }),
};
type Name = keyof typeof PAGE_WORKERS;

/** Left by earlier files, as a folder may have thousands, or started for the next while its reader loads. */
const spares: Partial<Record<Name, Thread<unknown, unknown>>> = {};

export function spareThread(name: Name): Thread<unknown, unknown> {
  const url = `${import.meta.url}`.replace(/[^/]*$/, `${name.toLowerCase()}-thread.js`);
  spares[name] ??= new Thread(url, PAGE_WORKERS[name]);
  spares[name].canRun();
  return spares[name];
}

/** Calls the thread for one file, until that is closed. A call's `size`, in bytes, sets the time and memory that it may take. */
export function decoderFor<Request, Reply>(input: Input, name: Name, answerHere: (request: Request) => Promise<Reply>) {
  const thread = spareThread(name);
  delete spares[name];
  let [lastCall, isOpen] = [Promise.resolve<unknown>(undefined), true];
  input.closed.promise.then(async () => {
    isOpen = false;
    // The next file is not to be blamed for this one's faults.
    await lastCall.catch(() => {});
    spares[name] = thread;
  });
  return async (request: Request, size: number, moved?: ArrayBuffer[]): Promise<Reply> => {
    if (!(await thread.canRun())) return answerHere(request);
    expectSound(isOpen, 'it has been closed');
    const limit = { ms: LEAST[name].ms + MS_PER_BYTE * size, heapBytes: LEAST[name].heap + HEAP_PER_BYTE * size };
    lastCall = thread.call(request, moved, limit);
    return lastCall as Promise<Reply>;
  };
}
