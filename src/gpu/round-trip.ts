import type { ResultArrays } from '../batch/chunk.js';
import { widthOf } from '../batch/outputs.js';
import type { FloatArray } from '../batch/types.js';
import { typeName } from '../util/show.js';
import type { GpuContext } from './context.js';
import { withErrorScopes } from './errors.js';
import { COPY_DST, COPY_SRC, LABEL, MAP_READ, READ_MODE, STORAGE, WORD_BYTES } from './flags.js';
import type { Spans } from './record-rows.js';
import { Recorder } from './recorder.js';
import { packedSpan, type Span } from './span.js';

export const STORAGE_USAGE = STORAGE | COPY_SRC | COPY_DST;

/** Puts rows of so many values on the GPU for the length of the trip. A single row is broadcast. */
type Upload = (values: Float32Array, width: number) => Span;

/** Chrome refuses resizable memory, and shared memory crashes Dawn in Node. */
function inPlainMemory(values: Float32Array): Float32Array<ArrayBuffer> {
  const plain = typeName(values.buffer) === 'ArrayBuffer' && !(values.buffer as { resizable?: boolean }).resizable;
  return plain ? (values as Float32Array<ArrayBuffer>) : values.slice();
}

/** Uploads, computes and reads back in one submit. `results` is written only if all of it succeeded. */
export async function roundTrip(
  context: GpuContext,
  parts: number,
  results: ResultArrays,
  record: (recorder: Recorder, upload: Upload, outputs: Spans) => void,
): Promise<void> {
  context.fuse.check();
  const { device, pool } = context;
  const arrays = Object.entries(results) as [string, FloatArray][];
  const taken: GPUBuffer[] = [];
  const take = (bytes: number, usage: number): GPUBuffer => {
    const buffer = pool.take(bytes, usage);
    taken.push(buffer);
    return buffer;
  };
  const upload: Upload = (values, width) => {
    const span = packedSpan(take(values.byteLength, STORAGE_USAGE), width);
    device.queue.writeBuffer(span.buffer, 0, inPlainMemory(values));
    return values.length === width ? { ...span, stride: 0 } : span;
  };
  let readback!: GPUBuffer;
  let bytes = 0;
  const submit = (): Promise<Error | undefined> => {
    const outputs: Spans = {};
    for (const [name, { length }] of arrays) {
      outputs[name] = packedSpan(take(length * WORD_BYTES, STORAGE_USAGE), widthOf(name, parts));
      bytes += length * WORD_BYTES;
    }
    readback = take(bytes, MAP_READ | COPY_DST);
    const encoder = device.createCommandEncoder({ label: LABEL });
    const pass = encoder.beginComputePass({ label: LABEL });
    record(new Recorder(context, pass, false), upload, outputs);
    pass.end();
    let offset = 0;
    for (const [name, { length }] of arrays) {
      encoder.copyBufferToBuffer((outputs[name] as Span).buffer, 0, readback, offset, length * WORD_BYTES);
      offset += length * WORD_BYTES;
    }
    device.queue.submit([encoder.finish()]);
    // A failed mapping is told apart below, once the error scopes have had their say.
    return readback.mapAsync(READ_MODE, 0, bytes).catch((failure) => failure);
  };

  try {
    const cause = await context.fuse.guard(withErrorScopes(device, submit));
    if (readback.mapState !== 'mapped') {
      // A lost device fails a mapping too, and `device.lost` may settle only later.
      if (cause?.name === 'AbortError') context.markLost('its results could not be read');
      await context.fuse.guard(device.queue.onSubmittedWorkDone().catch(() => {}));
      throw new Error(`The results could not be read from the GPU: ${cause?.message}`, { cause });
    }
    context.fuse.check();
    const mapped = new Float32Array(readback.getMappedRange(0, bytes));
    let offset = 0;
    for (const [, values] of arrays) {
      values.set(mapped.subarray(offset, offset + values.length));
      offset += values.length;
    }
    readback.unmap();
  } catch (error) {
    for (const buffer of taken) pool.discard(buffer);
    pool.freeIdle();
    throw error;
  }
  for (const buffer of taken) pool.giveBack(buffer);
}
