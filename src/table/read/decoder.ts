// Some damaged pages keep hyparquet 1.35 looping or fill its memory, so it runs in a thread that can be ended. That also puts a
// second core to work. In a bundle that lacks the thread's script, the calling thread does the work.
import { Thread } from '../../util/thread.js';
import { expectSound } from './format.js';
import type { Input } from './input.js';

/** Many times what the slowest codec and encoding take. */
const [LEAST_MS, MS_PER_BYTE, LEAST_HEAP, HEAP_PER_BYTE] = [2000, 0.0005, 2 ** 26, 100];

/** Left by earlier files, as a folder may have thousands. */
const spares = new Map<string, unknown>();

/** Calls the script for one file, until that is closed. A call's `size`, in bytes, sets the time and memory that it may take. */
export function decoderFor<Request, Reply>(
  input: Input,
  script: string,
  startInPage: () => Worker,
  answerHere: (request: Request) => Promise<Reply>,
): (request: Request, moved: ArrayBuffer[], size: number) => Promise<Reply> {
  const url = `${import.meta.url}`.replace(/[^/]*$/, script);
  const thread = (spares.get(script) as Thread<Request, Reply>) ?? new Thread(url, startInPage);
  spares.delete(script);
  let [lastCall, isOpen] = [Promise.resolve<unknown>(0), true];
  input.closed.promise.then(async () => {
    isOpen = false;
    // The next file is not to be blamed for this one's faults.
    await lastCall.catch(() => {});
    spares.set(script, thread);
  });
  return async (request, moved, size) => {
    if (!(await thread.canRun())) return answerHere(request);
    expectSound(isOpen, 'it has been closed');
    const limit = { ms: LEAST_MS + MS_PER_BYTE * size, heapBytes: LEAST_HEAP + HEAP_PER_BYTE * size };
    lastCall = thread.call(request, moved, limit);
    return lastCall as Promise<Reply>;
  };
}
