import { createEngine, type Engine } from '../index.js';
import { TimeSlicer } from '../util/time-slicer.js';

/** Passes over many rows take about so many shares at a time. */
export const BLOCK_VALUES = 2 ** 17;

/** What a long computation needs from its call. */
export interface Context {
  cpu: Engine<Float64Array>;
  /** Lets the event loop run if it is due, and throws if the call was aborted. */
  pause(): Promise<void>;
}

export async function withContext<Result>(
  signal: AbortSignal | undefined,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const [cpu, slicer] = [await createEngine({ backend: 'cpu' }), new TimeSlicer()];
  const pause = async (): Promise<void> => {
    await slicer.pauseIfDue();
    signal?.throwIfAborted();
  };
  return work({ cpu, pause }).finally(() => cpu.destroy());
}
