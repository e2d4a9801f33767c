// Some damaged pages keep hyparquet 1.35 looping or fill its memory, so it runs in a thread that can be ended. That also puts a
// second core to work. In a bundle that lacks the thread's script, the calling thread does the work.
import { Thread } from '../../util/thread.js';
import type { Cells } from '../types.js';
import { expectSound } from './format.js';
import type { Input } from './input.js';
import { type ColumnRequest, decodeColumn } from './parquet-column.js';

/** Many times what the slowest codec and encoding take. */
const [LEAST_MS, MS_PER_BYTE, LEAST_HEAP, HEAP_PER_BYTE] = [2000, 0.0005, 2 ** 26, 100];

const SCRIPT = `${import.meta.url}`.replace(/[^/]*$/, 'parquet-thread.js');
const startInPage = (): Worker => new Worker(new URL('./parquet-thread.js', import.meta.url), { type: 'module' });

/** Left by an earlier file, as a folder may have thousands. */
let spare: Thread<ColumnRequest, Cells> | undefined;

/** Decodes one file's columns, until that is closed. A call's `size`, in bytes, sets the time and memory that it may take. */
export function decoderFor(input: Input): (request: ColumnRequest, size: number) => Promise<Cells> {
  const thread = spare ?? new Thread<ColumnRequest, Cells>(SCRIPT, startInPage);
  spare = undefined;
  let lastCall: Promise<Cells> | undefined;
  let isOpen = true;
  input.closed.promise.then(async () => {
    isOpen = false;
    // The next file is not to be blamed for this one's faults.
    await lastCall?.catch(() => {});
    spare = thread;
  });
  return async (request, size) => {
    if (!(await thread.canRun())) return decodeColumn(request);
    expectSound(isOpen, 'it has been closed');
    const limit = { ms: LEAST_MS + MS_PER_BYTE * size, heapBytes: LEAST_HEAP + HEAP_PER_BYTE * size };
    lastCall = thread.call(request, [request.bytes], limit);
    return lastCall;
  };
}
