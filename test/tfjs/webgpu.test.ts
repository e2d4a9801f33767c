import { beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../harness/random.js';
import { expectClose } from '../support/expect.js';
import { onGpuHost } from '../support/hosts.js';
import { reference } from './reference.js';
import { describeFunctions, INPUTS, stepsIn } from './suite.js';

const page = onGpuHost('test/page/tfjs.ts');
beforeAll(async () => expect(await page.useWebGpu()).toBe('webgpu'));

describeFunctions(page);

it.each([
  ['ccLoss', ['logits', 'logits']],
  ['ccLoss', ['yTrue']],
  ['ccMean', ['logits']],
  ['ccEntropy', ['logits']],
  ['ccKlDivergence', ['p', 'q']],
])('%s and its derivative in %j stay on the device', async (name, order) => {
  const steps = stepsIn(name, INPUTS[name], order);
  expect(await page.traffic(name, INPUTS[name], steps)).toEqual({ reads: 0, error: undefined });
});

it.each([[[3, 600]], [[2, 3, 4, 5, 11, 3]]])('ccLoss is right with shape %j', async (shape) => {
  const [random, parts] = [new Random(1), shape.at(-1)];
  const rows = shape.reduce((a, b) => a * b) / parts;
  const inputs = {
    yTrue: { values: random.compositions(rows, parts), shape },
    logits: { values: random.floats(rows * parts, -6, 6), shape },
    weights: { values: random.floats(rows, 0, 1), shape: shape.slice(0, -1) },
  };
  const { values: gradient } = await page.evaluate('ccLoss', inputs, [{ of: 'logits', along: Array(rows).fill(1) }]);
  const expected = reference('ccMean', inputs).map(
    (mean, at) => (mean - inputs.yTrue.values[at]) * inputs.weights.values[Math.floor(at / parts)],
  );
  expectClose((await page.evaluate('ccLoss', inputs)).values, reference('ccLoss', inputs), 2e-5 * parts);
  expectClose(gradient, expected, 1e-5);
});

it('gives NaN, in every gradient too, for a target that is not a composition', async () => {
  const inputs = { yTrue: { values: [3, 4, 0], shape: [3] }, logits: { values: [0, 1, 2], shape: [3] } };
  for (const steps of [[], [{ of: 'logits', along: [1] }], [{ of: 'yTrue', along: [1] }]]) {
    expect(new Set((await page.evaluate('ccLoss', inputs, steps)).values)).toEqual(new Set([NaN]));
  }
});

describe('a kernel that fails gives NaN at once, and an error on the next call', () => {
  it.each([
    ['compilation', 'ccLoss', []],
    ['compilation', 'ccLoss', ['logits']],
    ['compilation', 'ccMean', []],
    ['compilation', 'ccEntropy', ['logits']],
    ['compilation', 'ccKlDivergence', ['q']],
    ['submit', 'ccLoss', ['logits']],
  ])('in %s, for %s and its derivative in %j', async (fault, name, order) => {
    const { values, later } = await page.underFault(fault, name, INPUTS[name], stepsIn(name, INPUTS[name], order));
    expect(new Set(values)).toEqual(new Set([NaN]));
    expect(later).toMatch(/Error: .*kernel/);
  });
});

describe('ccCheckKernels', () => {
  const steps = stepsIn('ccLoss', INPUTS.ccLoss, ['logits']);

  it.each(['compilation', 'arithmetic'])('rejects on a fault in %s, and the loss then throws', async (fault) => {
    const refusal = expect.stringMatching(/^DriverError: The adapter /);
    expect(await page.checkedUnderFault(fault, 'ccLoss', INPUTS.ccLoss, steps)).toMatchObject({
      check: refusal,
      later: refusal,
    });
  });

  it('moves to a plainer kernel where that one is right', async () => {
    const { early, check, later } = await page.checkedUnderFault('barriers', 'ccLoss', INPUTS.ccLoss, steps);
    expect([new Set(early), check]).toEqual([new Set([NaN]), 'no error']);
    expectClose(later, reference('ccLoss', INPUTS.ccLoss, steps), 2e-5);
  });
});
