import type { GpuContext } from './context.js';
import { withErrorScopes } from './errors.js';
import { COPY_DST, COPY_SRC, LABEL, MAP_READ, READ_MODE, STORAGE } from './flags.js';

export const STORAGE_USAGE = STORAGE | COPY_SRC | COPY_DST;

/** Lends buffers for the length of one trip to the GPU and back. */
export interface Trip {
  pass: GPUComputePassEncoder;
  upload(contents: ArrayBufferView<ArrayBuffer>): GPUBuffer;
  /** A buffer whose first bytes go to `receive`, if the whole trip succeeds. They are valid only during that call. */
  download(bytes: number, receive: (memory: ArrayBuffer, offset: number) => void): GPUBuffer;
}

interface Download {
  buffer: GPUBuffer;
  offset: number;
  bytes: number;
  receive(memory: ArrayBuffer, offset: number): void;
}

/** Uploads, computes and reads back in one submit. */
export async function roundTrip(context: GpuContext, record: (trip: Trip) => void): Promise<void> {
  const { device, pool, latch } = context;
  latch.throwIfFailed();
  const taken: GPUBuffer[] = [];
  const take = (bytes: number, usage: number): GPUBuffer => {
    const buffer = pool.take(bytes, usage);
    taken.push(buffer);
    return buffer;
  };
  const downloads: Download[] = [];
  let downloadedBytes = 0;
  let readback!: GPUBuffer;
  const submit = (): Promise<Error | undefined> => {
    const encoder = device.createCommandEncoder({ label: LABEL });
    const pass = encoder.beginComputePass({ label: LABEL });
    record({
      pass,
      upload(contents) {
        const buffer = take(contents.byteLength, STORAGE_USAGE);
        device.queue.writeBuffer(buffer, 0, contents);
        return buffer;
      },
      download(bytes, receive) {
        const buffer = take(bytes, STORAGE_USAGE);
        downloads.push({ buffer, offset: downloadedBytes, bytes, receive });
        downloadedBytes += bytes;
        return buffer;
      },
    });
    pass.end();
    readback = take(downloadedBytes, MAP_READ | COPY_DST);
    for (const { buffer, offset, bytes } of downloads) encoder.copyBufferToBuffer(buffer, 0, readback, offset, bytes);
    device.queue.submit([encoder.finish()]);
    // A failed mapping is told apart below, once the error scopes have had their say.
    return readback.mapAsync(READ_MODE, 0, downloadedBytes).catch((failure) => failure);
  };

  try {
    const cause = await latch.guard(withErrorScopes(device, submit));
    if (readback.mapState !== 'mapped') {
      // A lost device fails a mapping too, and `device.lost` may settle only later.
      if (cause?.name === 'AbortError') context.markLost('its results could not be read');
      await latch.guard(device.queue.onSubmittedWorkDone().catch(() => {}));
      throw new Error(`The results could not be read from the GPU: ${cause?.message}`, { cause });
    }
    latch.throwIfFailed();
    const memory = readback.getMappedRange(0, downloadedBytes);
    for (const { offset, receive } of downloads) receive(memory, offset);
    readback.unmap();
  } catch (error) {
    for (const buffer of taken) pool.discard(buffer);
    pool.freeIdle();
    throw error;
  }
  for (const buffer of taken) pool.giveBack(buffer);
}
