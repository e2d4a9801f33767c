// A chunk's arrays, side by side in one buffer that is lent to a worker. That needs no shared memory, which a page has
// only with cross-origin isolation.

import type { FloatArrayType } from '../../batch/run.js';
import type { FloatArray } from '../../batch/types.js';
import { typeName } from '../../util/show.js';
import type { Work } from '../instance.js';
import type { Plan } from '../plan.js';

type Arrays = Record<string, FloatArray | undefined>;

export interface Parcel {
  work: Work;
  buffer: ArrayBuffer;
  /** Copies the results from the buffer, once it is back, to the chunk. */
  unpack(returned: ArrayBuffer): void;
}

const ARRAY_TYPES = { Float32Array, Float64Array, Uint32Array } as unknown as Record<string, FloatArrayType>;

const paddedBytes = (array: FloatArray): number => 8 * Math.ceil(array.byteLength / 8);

function viewLike(array: FloatArray, buffer: ArrayBuffer, offset: number): FloatArray {
  return new ARRAY_TYPES[typeName(array)](buffer, offset, array.length);
}

export function pack(plan: Plan, { rows, draws, inputs, results }: Work, spare: ArrayBuffer | undefined): Parcel {
  const sent = plan.inputs.filter(({ fixed }) => !fixed).map(({ role }) => [role, inputs[role]]);
  const entries = [...sent, ...Object.entries(results)] as [string, FloatArray][];
  const bytes = entries.reduce((sum, [, array]) => sum + paddedBytes(array), 0);
  // No larger than it must be, as V8 counts each buffer that arrives as new memory, and collects garbage for it.
  const buffer = spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(bytes);
  const work = { rows, draws, inputs: {} as Arrays, results: {} as Arrays };
  const awaited: [FloatArray, number][] = [];
  let offset = 0;
  for (const [index, [name, array]] of entries.entries()) {
    const view = viewLike(array, buffer, offset);
    if (index < sent.length) {
      view.set(array);
      work.inputs[name] = view;
    } else {
      work.results[name] = view;
      awaited.push([array, offset]);
    }
    offset += paddedBytes(array);
  }
  return {
    work,
    buffer,
    unpack(returned) {
      for (const [array, at] of awaited) array.set(viewLike(array, returned, at));
    },
  };
}
