import { floatsOf, type ResultArrays } from '../batch/chunk.js';
import { InvalidRowError } from '../batch/invalid-row.js';
import { entriesOf, type Job, mapInputs } from '../batch/job.js';
import type { RunOptions } from '../batch/run.js';
import type { Batch } from '../operations/batch.js';
import type { Operation } from '../operations/operation.js';
import { abortable } from '../util/abortable.js';
import type { FailureLatch } from '../util/failure-latch.js';
import { show } from '../util/show.js';
import type { EngineInternals } from './internals.js';

/** Batches that may have been taken from the source and not yet handed to the consumer. */
const MAX_AHEAD = 3;

/** Batches up to this size are copied, so that the next can start while the source reuses their arrays. */
const MAX_COPIED_VALUES = 2 ** 20;

type Source = AsyncIterator<Batch> | Iterator<Batch>;

/** A batch under way. Its `outcome` never rejects, so that a failure can wait for its turn. */
interface Entry {
  rows: number;
  /** Whether its arrays are still the source's. */
  borrowed: boolean;
  outcome: Promise<{ results: ResultArrays } | { error: unknown }>;
}

function sourceOf(batches: Partial<AsyncIterable<Batch> & Iterable<Batch>> | undefined): Source {
  const source = batches?.[Symbol.asyncIterator]?.() ?? batches?.[Symbol.iterator]?.();
  if (!source) throw new TypeError(`stream needs an iterable or async iterable of batches; got ${show(batches)}.`);
  return source;
}

function withCopiedArrays(job: Job): Job {
  const inputs = mapInputs(job.inputs, (input) => ({
    ...input,
    values: (Array.isArray(input.values) ? input.values : floatsOf(input.values)).slice(),
  }));
  return { ...job, inputs };
}

/** Says in which batch the caller's mistake lies. */
function inBatch(error: unknown, index: number): unknown {
  if (error instanceof InvalidRowError) error.batch = index;
  if (error instanceof RangeError || error instanceof TypeError) error.message = `Batch ${index}: ${error.message}`;
  return error;
}

export async function* streamBatches(
  internals: EngineInternals,
  destroyed: FailureLatch,
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  jobFor: (batch: Batch) => [Job, Operation],
  options: RunOptions,
): AsyncGenerator<ResultArrays, void, undefined> {
  const { signal, onProgress, into } = options;
  signal?.throwIfAborted();
  const source = sourceOf(batches);
  const stop = new AbortController();
  const jobOptions = { ...options, signal: stop.signal, onProgress: undefined };
  const queue: Entry[] = [];
  let taken = 0;
  let done = 0;
  let exhausted = false;
  let pulling: Promise<void> | undefined;

  const start = (batch: Batch, index: number): Entry => {
    try {
      const [job, operation] = jobFor(batch);
      const borrowed =
        into !== undefined || entriesOf(job.inputs).some(([, { values }]) => values.length > MAX_COPIED_VALUES);
      const outcome = internals.run(borrowed ? job : withCopiedArrays(job), operation, jobOptions).then(
        (results) => ({ results }),
        (error) => ({ error: inBatch(error, index) }),
      );
      return { rows: job.rows, borrowed, outcome };
    } catch (error) {
      throw inBatch(error, index);
    }
  };
  const pull = async (): Promise<void> => {
    try {
      const next = await source.next();
      if (next.done) exhausted = true;
      else if (!stop.signal.aborted) queue.push(start(next.value, taken++));
    } catch (error) {
      queue.push({ rows: 0, borrowed: true, outcome: Promise.resolve({ error }) });
    }
    pulling = undefined;
  };

  try {
    while (!exhausted || queue.length > 0) {
      destroyed.throwIfFailed();
      signal?.throwIfAborted();
      if (!exhausted && queue.length < MAX_AHEAD && !queue.at(-1)?.borrowed) pulling ??= Promise.resolve().then(pull);
      // A finished result goes out at once, without waiting for a slow source.
      const awaited = [queue[0]?.outcome, pulling].filter((promise) => promise !== undefined);
      const outcome = await abortable(destroyed.guard(Promise.race(awaited)), signal);
      if (!outcome) continue;
      if ('error' in outcome) throw outcome.error;
      done += (queue.shift() as Entry).rows;
      onProgress?.({ done, total: undefined });
      yield outcome.results;
    }
  } finally {
    stop.abort();
    await Promise.all(queue.map(({ outcome }) => outcome));
    if (!exhausted) {
      const closed = Promise.resolve(source.return?.());
      // A source that is still producing a batch may never finish, so its closing is not awaited.
      if (pulling) closed.catch(() => {});
      else await closed;
    }
  }
}
