// What holds on every back end. `user` has the functions of scenarios.ts.
import { describe, expect, it } from 'vitest';
import { Random } from '../../harness/random.js';
import { expectClose, expectRelative } from '../support/expect.js';
import { reference } from './reference.js';

const PARTS = 3;
const SHAPE = [2, 2, PARTS];
const TOLERANCE = 2e-5;

const random = new Random(1);
const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
const floats = (shape, low, high) => ({ values: random.floats(sizeOf(shape), low, high), shape, origin: 'computed' });
export const matrix = (...rows) => ({ values: rows.flat(), shape: [rows.length, rows[0].length] });
const vector = (...values) => ({ values, shape: [values.length] });

const logits = floats(SHAPE, -6, 6);
// Clear of 0, so that the differences can step both ways, and with sums of 1.006, which the loss divides by.
const yTrue = { values: random.compositions(4, PARTS).map((share) => 0.7 * share + 0.102), shape: SHAPE };

export const INPUTS = {
  ccLoss: { yTrue, logits, weights: floats([2, 2], 0.5, 2) },
  ccMean: { logits },
  ccEntropy: { logits },
  ccKlDivergence: { p: logits, q: floats(SHAPE, -6, 6) },
};

/** Steps that differentiate in each of these inputs in turn, along random directions. */
export function stepsIn(name, inputs, order) {
  const lengths = [reference(name, inputs).length, ...order.map((of) => inputs[of].values.length)];
  return order.map((of, i) => ({ of, along: new Random(i + 2).floats(lengths[i], -1, 1) }));
}

function describeValuesAndGradients(user, expectRight) {
  it.each([
    ['ccLoss', [2, 2]],
    ['ccMean', SHAPE],
    ['ccEntropy', [2, 2]],
    ['ccKlDivergence', [2, 2]],
  ])('%s has the right shape and values, and takes no rows too', async (name, shape) => {
    expect((await expectRight(name, INPUTS[name])).shape).toEqual(shape);
    const empty = Object.entries(INPUTS[name]).map(([key, { shape }]) => [
      key,
      { values: [], shape: shape.with(0, 0) },
    ]);
    expect((await user.evaluate(name, Object.fromEntries(empty))).shape).toEqual(shape.with(0, 0));
  });

  const ofLoss = Object.keys(INPUTS.ccLoss);
  it.each([
    ...ofLoss.map((of) => ['ccLoss', [of]]),
    ...ofLoss.flatMap((first) => ofLoss.map((second) => ['ccLoss', [first, second]])).slice(0, -1),
    ['ccMean', ['logits']],
    ['ccEntropy', ['logits']],
    ...[['p'], ['q'], ['p', 'q'], ['q', 'p'], ['q', 'q']].map((order) => ['ccKlDivergence', order]),
  ])('the derivative of %s in %j matches finite differences', (name, order) => expectRight(name, INPUTS[name], order));

  it.each([[[]], [['logits']], [['yTrue']], [['logits', 'logits']]])(
    'so does that in %j of the loss of one row, with no weights',
    (order) => expectRight('ccLoss', { yTrue: vector(0.2, 0.5, 0.3), logits: vector(1, 1, -4) }, order),
  );

  it.each([
    ['ccLoss', ['logits', 'logits', 'logits']],
    ['ccMean', ['logits', 'logits']],
    ['ccEntropy', ['logits', 'logits']],
    ['ccKlDivergence', ['p', 'p']],
  ])('the derivative of %s in %j throws', async (name, order) => {
    const steps = stepsIn(name, INPUTS[name], order);
    await expect(user.evaluate(name, INPUTS[name], steps)).rejects.toThrow('needs third moments');
  });

  it('broadcasts a prior, and weights', async () => {
    const [prior, weights] = [floats([PARTS], -2, 2), floats([2], 0.5, 2)];
    for (const order of [[], ['p'], ['q']]) await expectRight('ccKlDivergence', { p: logits, q: prior }, order);
    for (const order of [[], ['weights']]) await expectRight('ccLoss', { yTrue, logits, weights }, order);
    await expectRight('ccLoss', { yTrue, logits, weights: floats([2, 2, 1], 0.5, 2) });
    await expectRight('ccLoss', { yTrue, logits, weights: floats([], 0.5, 2) });
  });
}

function describeHardRows(user, expectRight) {
  it('has right gradients at large offsets, beside absent parts and beside logits of -1e9', async () => {
    const p = matrix([1e6, 1e6 + 2, 1e6 - 1], [0.3, -Infinity, 2], [0.3, -1e9, 2]);
    const q = matrix([0.1, -0.7, 0.4], [-1, -Infinity, 0.5], [-1, -1e9, 0.5]);
    await expectRight('ccMean', { logits: p }, ['logits']);
    await expectRight('ccEntropy', { logits: p }, ['logits']);
    for (const of of ['p', 'q']) await expectRight('ccKlDivergence', { p, q }, [of]);
  });

  it("gives yTrue a gradient that ignores the logits' offset, and is 0 for an absent part", async () => {
    const inputs = { yTrue: matrix([0.25, 0, 0.75]), logits: matrix([1e7, -Infinity, 1e7 + 2]) };
    const { values } = await user.evaluate('ccLoss', inputs, [{ of: 'yTrue', along: [1] }]);
    expectClose(values, [1.5, 0, -0.5], 1e-6);
  });

  it('keeps the relative accuracy of KL between near rows', async () => {
    const inputs = { p: matrix([1, -2, 0.5]), q: matrix([1, -2 + 2 ** -16, 0.5]) };
    expectRelative((await user.evaluate('ccKlDivergence', inputs)).values, reference('ccKlDivergence', inputs), 1e-2);
  });

  it.each([
    ['ccLoss', 'logits', [[], ['logits'], ['yTrue']]],
    ['ccMean', 'logits', [[], ['logits']]],
    ['ccEntropy', 'logits', [[], ['logits']]],
    ['ccKlDivergence', 'q', [[], ['p'], ['q']]],
  ])('%s and its gradients are NaN in a row of %s that has diverged, and in no other', async (name, spoilt, orders) => {
    const valid = INPUTS[name];
    const inputs = { ...valid, [spoilt]: { ...valid[spoilt], values: valid[spoilt].values.with(1, NaN) } };
    for (const order of orders) {
      const { values } = await user.evaluate(name, inputs, stepsIn(name, valid, order));
      expect(Array.from(values, Number.isNaN)).toEqual(Array.from(values, (_, at) => at < values.length / 4));
    }
  });

  it.each([[[]], [['logits']], [['yTrue']], [['weights']], [['logits', 'logits']], [['yTrue', 'logits']]])(
    'rows of weight 0 have 0 as their derivative in %j, whatever they hold',
    async (order) => {
      const counted = { yTrue: matrix([0.2, 0.5, 0.3]), logits: matrix([1, -2, 3]), weights: vector(2) };
      const inputs = {
        yTrue: matrix(counted.yTrue.values, [0, 0, 0], [NaN, -1, 255], [1, 0, 0]),
        logits: matrix(counted.logits.values, [0, 1, 2], [NaN, Infinity, 0], [-Infinity, 0, 0]),
        weights: vector(2, 0, 0, 0),
      };
      const steps = stepsIn('ccLoss', counted, order);
      // What flows back into those rows is ignored too.
      const padded = steps.map(({ of, along }) => ({ of, along: [...along, ...Array(3 * along.length).fill(NaN)] }));
      const { values } = await user.evaluate('ccLoss', inputs, padded);
      const width = values.length / 4;
      expectClose(values.slice(0, width), reference('ccLoss', counted, steps), TOLERANCE);
      expectClose(values.slice(width), Array(3 * width).fill(0), 0);
    },
  );

  it('does not take a weight of NaN for 0', async () => {
    const inputs = { yTrue: matrix([1, 0, 0]), logits: matrix([1, 2, 3]), weights: vector(NaN) };
    expect((await user.evaluate('ccLoss', inputs)).values[0]).toBeNaN();
  });
}

function describeIntegers(expectRight) {
  const [labels, whole] = [matrix([1, 0, 0], [0, 0, 1]), matrix([5, 2, 0], [-3, 0, 1])];
  const as = (input, dtype, origin) => ({ ...input, dtype, origin });

  it.each([
    ['int32', 'values'],
    ['int32', 'toFloat'],
    ['bool', 'values'],
    ['bool', 'toFloat'],
    ['float32', 'oneHot'],
    ['float32', 'oneHotToFloat'],
    ['float32', 'comparison'],
  ])('takes labels and masks from %s by %s', async (dtype, origin) => {
    const inputs = { yTrue: as(labels, dtype, origin), logits: whole };
    for (const order of [[], ['logits']]) {
      await expectRight('ccLoss', inputs, order);
      await expectRight('ccLoss', { ...inputs, weights: as(vector(0, 1), dtype, origin) }, order);
    }
  });

  it.each(['values', 'computed', 'toFloat'])('takes logits from int32 by %s', async (origin) => {
    const [logits, q] = [whole, labels].map((input) => as(input, 'int32', origin));
    await expectRight('ccLoss', { yTrue: labels, logits });
    await expectRight('ccMean', { logits });
    for (const order of [[], ['logits']]) await expectRight('ccEntropy', { logits }, order);
    for (const order of [[], ['p']]) await expectRight('ccKlDivergence', { p: logits, q }, order);
  });
}

function describeTraining(user) {
  const targets = [
    [1, 0, 0],
    [0.2, 0.5, 0.3],
  ];

  it('trains a layers model to the mean of its targets', async () => {
    expectClose(await user.meanAfterTraining(targets, 120), [0.6, 0.25, 0.15], 1e-3);
  });

  it('goes on after saving and loading as if it had never stopped', async () => {
    expectClose(await user.meanAfterResuming(targets, 4), await user.meanAfterTraining(targets, 8), 1e-6);
  });
}

export function describeFunctions(user) {
  async function expectRight(name, inputs, order = []) {
    const steps = stepsIn(name, inputs, order);
    const result = await user.evaluate(name, inputs, steps);
    const expected = reference(name, inputs, steps);
    expect(Math.max(...expected.map(Math.abs))).toBeGreaterThan(100 * TOLERANCE);
    expectClose(result.values, expected, TOLERANCE);
    expect(result.leaked).toBe(0);
    return result;
  }

  describe('values and gradients', () => describeValuesAndGradients(user, expectRight));
  describe('hard rows', () => describeHardRows(user, expectRight));
  describe('integer tensors', () => describeIntegers(expectRight));
  describe('training', () => describeTraining(user));
}
