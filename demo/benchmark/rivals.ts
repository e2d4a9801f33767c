// The published closed form under jax-js, in each way of writing it that may be the fastest.
import type { ClosedForm } from '../../bench/closed-form.js';
import { messageOf } from '../ui/dom.js';
import type { Contender } from './types.js';

export interface Rival {
  contender: Contender;
  form: string;
  mostParts: number;
  /** It costs K² a row, so its batches are sized by their pairs of parts. */
  pairs: { hardware: number; software: number };
  compute: ClosedForm;
}

const FORMS = {
  // This one stores every pair.
  automatic: { form: 'automatic gradient', mostParts: 1000, pairs: { hardware: 2 ** 24, software: 2 ** 21 } },
  byHand: { form: 'gradient by hand', mostParts: 1000, pairs: { hardware: 2 ** 28, software: 2 ** 23 } },
  // Its code grows with K, and so does the time to compile it.
  unrolled: { form: 'unrolled', mostParts: 100, pairs: { hardware: 2 ** 28, software: 2 ** 23 } },
};

/** On WebGPU, jax-js 0.1.25 gives wrong results for `byHand`. */
const DEVICES = {
  webgpu: { contender: 'closedFormGpu', forms: ['automatic', 'unrolled'] },
  wasm: { contender: 'closedFormCpu', forms: ['byHand', 'unrolled'] },
} as const;

/** The library's own figures are worth having even where a rival does not start, so that only adds to the notes. */
export async function openRivals(useGpu: boolean, notes: string[]): Promise<Rival[]> {
  const rivals: Rival[] = [];
  for (const device of useGpu ? (['webgpu', 'wasm'] as const) : (['wasm'] as const)) {
    const { contender, forms } = DEVICES[device];
    try {
      const { openClosedForm } = await import('../../bench/closed-form.js');
      for (const name of forms) rivals.push({ contender, ...FORMS[name], compute: await openClosedForm(device, name) });
    } catch (error) {
      notes.push(`The closed form was not timed on ${device}: ${messageOf(error)}`);
    }
  }
  if (!crossOriginIsolated) {
    notes.push('On the CPU the closed form had only one thread, because this host does not isolate the page.');
  }
  return rivals;
}
