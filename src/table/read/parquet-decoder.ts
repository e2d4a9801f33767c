// hyparquet 1.35 never returns from some damaged pages, so columns are decoded in a thread that can be ended. That also
// puts a second core to work. In a browser, or in a bundle that lacks the thread's script, the calling thread decodes them.
import { NoThreadError, Thread } from '../../util/thread.js';
import type { Cells } from '../types.js';
import { type ColumnRequest, decodeColumn } from './parquet-column.js';

type ColumnThread = Thread<ColumnRequest, Cells>;

/** Many times what the slowest codec and encoding take. */
const [LEAST_MS, MS_PER_BYTE, MS_PER_VALUE] = [2000, 0.0005, 0.002];

const SCRIPT = `${import.meta.url}`.replace(/[^/]*$/, 'parquet-thread.js');

/** Left by an earlier file, as a folder may have thousands. */
let spare: ColumnThread | undefined;
let hasThreads = true;

/** Decodes the columns of one file. */
export class ColumnDecoder {
  private readonly thread: ColumnThread = spare ?? new Thread(SCRIPT);
  private lastCall: Promise<Cells> | undefined;
  private isClosed = false;

  constructor() {
    spare = undefined;
  }

  /** `read` may be called twice, as its bytes are handed to the thread. */
  async decode(read: () => Promise<ColumnRequest>): Promise<Cells> {
    const request = this.isClosed ? undefined : await read();
    if (!request || this.isClosed) return [];
    if (!hasThreads) return decodeColumn(request);
    const { bytes, unpackedSize, metadata } = request;
    const values = metadata.row_groups[0].columns.reduce((sum, chunk) => sum + Number(chunk.meta_data?.num_values), 0);
    try {
      this.lastCall = this.thread.call(request, [bytes], LEAST_MS + MS_PER_BYTE * unpackedSize + MS_PER_VALUE * values);
      return await this.lastCall;
    } catch (error) {
      if (!(error instanceof NoThreadError)) throw error;
      hasThreads = false;
      return this.decode(read);
    }
  }

  /** It waits for the thread's work, so that the next file is not blamed for this one's faults. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.lastCall?.catch(() => {});
    spare = this.thread;
  }
}
