import { availableParallelism } from 'node:os';
import type { Engine, FloatArray } from '../index.js';
import { Thread } from '../util/thread.js';
import { inputBytes } from './engines.js';
import { AppliedModel } from './models.js';
import type { Output } from './outputs.js';
import { type Results, resultsFor, type Source, type Values } from './results.js';

/** A smaller file is done before a thread has paid for its start. */
const THREAD_FILE_BYTES = 2 ** 22;

/** More than one thread can read for. */
const MOST_THREADS = 4;
const BLOCKS_PER_THREAD = 6;

interface SetUp {
  source: Exclude<Source, AppliedModel> | Pick<AppliedModel, 'model' | 'extrapolate'>;
  /** The thread's share of the cores. */
  cores: number;
}

export interface Request {
  rows: Values;
  hasShares: boolean;
  outputs: Output[];
  /** Sent with a thread's first rows only. */
  setUp: SetUp | undefined;
}

export interface Reply {
  results: Results;
  /** The rows that lay beyond the fitted data. */
  held: number;
}

export interface Calculator {
  /** So many more blocks may be asked for before the first is done. */
  ahead: number;
  resultsFor(rows: Values, hasShares: boolean, source: Source, outputs: Output[]): Promise<Results>;
}

/** Computes blocks' results on the CPU's other cores, while the command's own thread reads and writes. */
class ResultThreads implements Calculator {
  private readonly threads: Thread<Request, Reply>[];
  private readonly coresEach: number;
  private readonly prepared = new WeakSet<object>();

  /** They start at once, to be ready for the first rows. */
  constructor(count: number, cores: number) {
    this.coresEach = Math.floor(cores / count);
    this.threads = Array.from({ length: count }, () => new Thread(import.meta.resolve('./thread.js')));
    for (const thread of this.threads) thread.start();
  }

  get ahead(): number {
    return BLOCKS_PER_THREAD * this.threads.length;
  }

  async resultsFor(rows: Values, hasShares: boolean, source: Source, outputs: Output[]): Promise<Results> {
    const { length, x, lambda, eta, predictors } = rows;
    const thread = this.threads.reduce((best, other) => (other.load < best.load ? other : best));
    const plain = source instanceof AppliedModel ? { model: source.model, extrapolate: source.extrapolate } : source;
    const worker = thread.start();
    const isNew = !this.prepared.has(worker);
    this.prepared.add(worker);
    const { results, held } = await thread.call({
      rows: { length, x, lambda, eta, predictors },
      hasShares,
      outputs,
      setUp: isNew ? { source: plain, cores: this.coresEach } : undefined,
    });
    if (source instanceof AppliedModel) source.held += held;
    return results;
  }
}

/** If `isLight`, all rows have one distribution, and one thread keeps up with the reading. */
export function calculatorFor(engine: Engine<FloatArray>, paths: string[], isLight: boolean): Calculator {
  const cores = process.permission?.has('worker') === false ? 1 : availableParallelism();
  if (engine.adapter || cores === 1 || inputBytes(paths) < THREAD_FILE_BYTES)
    return { ahead: 0, resultsFor: (...request) => resultsFor(...request, engine) };
  return isLight ? new ResultThreads(1, 1) : new ResultThreads(Math.min(cores, MOST_THREADS), cores);
}
