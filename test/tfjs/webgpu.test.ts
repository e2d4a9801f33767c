import { expect, it } from 'vitest';
import { evaluateSync } from '../../dist/index.js';
import { Random } from '../../harness/random.js';
import { expectClose } from '../support/expect.js';
import { onGpuHost } from '../support/hosts.js';

const page = onGpuHost('test/page/tfjs.ts');

it.each([[[4, 5, 3]], [[3, 600]]])(
  'ccLoss stays on the device of the WebGPU back end, with shape %j',
  async (shape) => {
    const [random, parts] = [new Random(1), shape.at(-1)];
    const rows = shape.reduce((a, b) => a * b) / parts;
    const [x, eta, upstream] = [
      random.compositions(rows, parts),
      random.floats(rows * parts, -6, 6),
      random.floats(rows, -2, 2),
    ];
    const { loss, gradient, ...rest } = await page.lossOnWebGpu(x, eta, shape, upstream);
    const exact = evaluateSync({ parts, eta, x }, ['logLikelihood', 'logLikelihoodGradient']);
    expect(rest).toEqual({ reads: 0, newTensors: 2, error: undefined });
    expectClose(
      loss,
      exact.logLikelihood.map((value) => -value),
      2e-5 * parts,
    );
    expectClose(
      gradient,
      exact.logLikelihoodGradient.map((value, at) => -value * upstream[Math.floor(at / parts)]),
      1e-5,
    );
  },
);
