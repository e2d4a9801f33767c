// The TensorFlow.js loss and its gradient, from tensors to an array.
import * as tf from '@tensorflow/tfjs';
import { Random } from '../harness/random.js';
import { ccLoss } from '../src/tfjs/index.js';
import type { Findings } from './findings.js';
import { type Contender, perElement, race } from './race.js';
import { CPU_VALUES, type Rig, rowsFor } from './rig.js';
import { useTfjsBackend } from './tfjs.js';
import { hostTimer } from './timing.js';

const PARTS = [3, 10, 100, 1000];

export async function measureLoss(rig: Rig): Promise<Findings> {
  const figures: Findings['figures'] = [];
  for (const [backend, label] of Object.entries({ wasm: 'wasm', webgpu: 'WebGPU' })) {
    await useTfjsBackend(backend);
    const contenders: Contender[] = [];
    const tensors: tf.Tensor[] = [];
    for (const parts of rig.parts.filter((parts) => PARTS.includes(parts))) {
      const rows = rowsFor(backend === 'wasm' ? Math.min(rig.values, CPU_VALUES) : rig.comparedValues, parts);
      const random = new Random(parts);
      const [x, logits] = [random.compositions(rows, parts), random.floats(rows * parts, -6, 6)].map((values) =>
        tf.tensor(values, [rows, parts]),
      );
      tensors.push(x, logits);
      const step = async (): Promise<void> => {
        const gradient = tf.tidy(() => tf.grad((input) => ccLoss(x, input))(logits));
        await gradient.data();
        gradient.dispose();
      };
      contenders.push({ name: `ccLoss on ${label}`, column: parts, rows, time: hostTimer(step, rig.sampleMs) });
    }
    figures.push(...perElement((await race('Loss and gradient, ns an element', contenders, rig.rounds)).figures));
    tf.dispose(tensors);
  }
  return { figures, checks: [] };
}
