import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { beforeAll, describe, expect, it } from 'vitest';
import { ccCheckKernels, ccEntropy, ccKlDivergence, ccLoss, ccMean } from '../../dist/tfjs/index.js';
import * as user from './scenarios.js';
import { describeFunctions, matrix } from './suite.js';

describe.each(['cpu', 'wasm'])('on %s', (backend) => {
  beforeAll(async () => expect(await tf.setBackend(backend)).toBe(true));

  describeFunctions(user);

  it('names a target that is not a composition, unless its weight is 0', async () => {
    const inputs = { yTrue: matrix([0, 0], [3, 4]), logits: matrix([0, 0], [0, 0]) };
    await expect(user.evaluate('ccLoss', inputs)).rejects.toThrow('Row 0 of yTrue is all zeros');
    const weights = { values: [0, 1], shape: [2] };
    await expect(user.evaluate('ccLoss', { ...inputs, weights })).rejects.toThrow('Row 1 of yTrue sums to 7');
  });
});

it('names a wrong argument', () => {
  const rows = tf.zeros([2, 3]);
  expect(() => ccLoss(tf.zeros([2]), rows)).toThrow('got [2] and [2,3]');
  expect(() => ccLoss(rows, [[0, 0, 0]])).toThrow('ccLoss needs a tensor for logits; got an array');
  expect(() => ccLoss(rows, rows, { weights: tf.ones([3]) })).toThrow('broadcast to [2], one for each row; got [3]');
  expect(() => ccLoss(rows, rows, { weights: rows })).toThrow('broadcast to [2], one for each row; got [2,3]');
  expect(() => ccLoss(rows, rows, { weight: tf.ones([2]) })).toThrow('Unexpected "weight"');
  expect(() => ccLoss(rows, rows, tf.ones([2]))).toThrow('as { weights }');
  expect(() => ccMean(tf.zeros([2, 1]))).toThrow('at least 2 parts last; got [2,1]');
  expect(() => ccEntropy(tf.tensor(['a', 'b']))).toThrow('real numbers in logits; got a string tensor');
  expect(() => ccKlDivergence(rows, tf.zeros([2, 1]))).toThrow('got [2,3] and [2,1]');
  expect(() => ccKlDivergence(rows, tf.zeros([3, 3]))).toThrow('got [2,3] and [3,3]');
});

it('ccCheckKernels has nothing to check but its argument', async () => {
  await expect(ccCheckKernels(3)).resolves.toBeUndefined();
  await expect(ccCheckKernels(1)).rejects.toThrow('parts must be a whole number');
});
