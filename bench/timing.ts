// The playground uses this too, so it imports nothing of the library's.

// Node has no GPUBufferUsage. These are QUERY_RESOLVE | COPY_SRC, and MAP_READ | COPY_DST.
const [RESOLVED_USAGE, READBACK_USAGE] = [0x204, 0x9];
const READ_MODE = 1;

export interface Timing {
  medianMs: number;
  /** (slowest − fastest) / median */
  spread: number;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Times the tasks in turn, round after round, so that a slow spell of the machine falls on all alike. Each returns its time. */
export async function timeInTurn(tasks: (() => Promise<number>)[], rounds: number): Promise<Timing[]> {
  const times: number[][] = tasks.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [i, task] of tasks.entries()) times[i].push(await task());
  }
  return times.map(([_warmUp, ...measured]) => {
    const sorted = measured.toSorted((a, b) => a - b);
    const medianMs = sorted[sorted.length >> 1];
    return { medianMs, spread: (sorted[sorted.length - 1] - sorted[0]) / medianMs };
  });
}

/** Repeats work on the host until it has taken so long, and returns the time of one go. */
export function hostTimer(work: () => unknown, shortestMs: number): () => Promise<number> {
  return async () => {
    let repeats = 0;
    const start = performance.now();
    do {
      await work();
      repeats++;
    } while (performance.now() - start < shortestMs);
    return (performance.now() - start) / repeats;
  };
}

type RecordPass = (pass: GPUComputePassEncoder) => void;
type OnWait = (end: Promise<unknown>) => void;

/** By the device's timestamps if it has them, and otherwise from the submit to its end. */
async function timePass(device: GPUDevice, record: RecordPass, onWait?: OnWait): Promise<number> {
  const encoder = device.createCommandEncoder();
  const querySet = device.features.has('timestamp-query') && device.createQuerySet({ type: 'timestamp', count: 2 });
  const pass = encoder.beginComputePass(
    querySet ? { timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 } } : {},
  );
  record(pass);
  pass.end();
  if (!querySet) {
    const commands = encoder.finish();
    return timed(() => {
      device.queue.submit([commands]);
      return device.queue.onSubmittedWorkDone();
    });
  }
  const resolved = device.createBuffer({ size: 16, usage: RESOLVED_USAGE });
  const readback = device.createBuffer({ size: 16, usage: READBACK_USAGE });
  encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
  encoder.copyBufferToBuffer(resolved, 0, readback, 0, 16);
  device.queue.submit([encoder.finish()]);
  const mapped = readback.mapAsync(READ_MODE);
  onWait?.(mapped);
  await mapped;
  const [start, end] = new BigInt64Array(readback.getMappedRange());
  for (const made of [querySet, resolved, readback]) made.destroy();
  return Number(end - start) / 1e6;
}

/** A pass that is still short with so many dispatches has failed validation, and does nothing. */
const MAX_REPEATS = 2 ** 18;

/** Repeats a dispatch until the cost of the submit and of the wait, or the clock's step, no longer counts. */
export function dispatchTimer(
  device: GPUDevice,
  record: RecordPass,
  shortestMs = 100,
  onWait?: OnWait,
): () => Promise<number> {
  let repeats = 1;
  return async () => {
    while (repeats <= MAX_REPEATS) {
      const recordAll: RecordPass = (pass) => {
        for (let i = 0; i < repeats; i++) record(pass);
      };
      const ms = await timePass(device, recordAll, onWait);
      if (ms >= shortestMs) return ms / repeats;
      repeats = Math.ceil(repeats * Math.min(16, (1.3 * shortestMs) / Math.max(0, ms)));
    }
    throw new Error('The dispatches take no time, so they cannot have run.');
  };
}
