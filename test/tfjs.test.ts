import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { evaluateSync } from '../dist/index.js';
import { ccLoss } from '../dist/tfjs/index.js';
import { Random } from '../harness/random.js';
import { expectClose } from './support/expect.js';

const random = new Random(1);
const [x, eta] = [random.compositions(6, 4), random.floats(24, -6, 6)];

describe.each(['cpu', 'wasm'])('ccLoss on %s', (backend) => {
  beforeAll(() => tf.setBackend(backend));

  it('gives minus the log-likelihood and its gradient, and leaves no tensor behind', () => {
    const [targets, logits] = [x, eta].map((values) => tf.tensor(values, [2, 3, 4]));
    const before = tf.memory().numTensors;
    const [loss, gradient] = [
      ccLoss(targets, logits),
      tf.grad((input) => ccLoss(targets, input).mul(-3).sum())(logits),
    ];
    const exact = evaluateSync({ parts: 4, eta, x }, ['logLikelihood', 'logLikelihoodGradient']);
    expect([loss.shape, tf.memory().numTensors - before]).toEqual([[2, 3], 2]);
    expectClose(
      loss.dataSync(),
      exact.logLikelihood.map((value) => -value),
      1e-6,
    );
    expectClose(
      gradient.dataSync(),
      exact.logLikelihoodGradient.map((value) => 3 * value),
      1e-6,
    );
  });

  it('trains a layers model to the mean of its targets', async () => {
    const model = tf.sequential({
      layers: [tf.layers.dense({ units: 3, inputShape: [1], kernelInitializer: 'zeros' })],
    });
    model.compile({ optimizer: tf.train.adam(0.2), loss: ccLoss });
    await model.fit(
      tf.zeros([2, 1]),
      tf.tensor([
        [1, 0, 0],
        [0.2, 0.5, 0.3],
      ]),
      { epochs: 300, verbose: 0 },
    );
    expectClose(
      evaluateSync({ parts: 3, eta: model.predict(tf.zeros([1, 1])).dataSync() }, ['mean']).mean,
      [0.6, 0.25, 0.15],
      1e-3,
    );
  });

  it('names a bad shape or target, and gives NaN for logits that have diverged', () => {
    expect(() => ccLoss(tf.zeros([2]), tf.zeros([2, 3]))).toThrow('got [2] and [2,3]');
    expect(() =>
      ccLoss(
        tf.tensor([
          [1, 0],
          [3, 4],
        ]),
        tf.zeros([2, 2]),
      ),
    ).toThrow('Row 1 of yTrue sums to 7');
    expect(ccLoss(tf.tensor([1, 0]), tf.tensor([NaN, 0])).dataSync()[0]).toBeNaN();
  });
});

describe('an example prints its table and draws its curves', () => {
  const folder = mkdtempSync(join(tmpdir(), 'curves-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const { CC_DATA } = process.env;
  const elections = ['2019', '2017'].flatMap((year) =>
    CC_DATA
      ? readdirSync(CC_DATA)
          .filter((name) => name.startsWith(`HoC-GE${year}`))
          .map((name) => join(CC_DATA, name))
      : [],
  );

  function expectTableAndCurves(name, args, curves) {
    const out = join(folder, `${name}.svg`);
    const printed = execFileSync(
      process.execPath,
      ['scripts/run.mjs', `examples/learning/${name}.ts`, ...args, '--out', out],
      { encoding: 'utf8', stdio: 'pipe' },
    );
    expect(printed.match(/^\|.*\| \d+\.\d+ .*$/gm).length).toBe(curves + 1);
    expect(readFileSync(out, 'utf8').match(/<path d="[^"]*" stroke="#/g).length).toBe(curves);
  }

  it('distillation', () =>
    expectTableAndCurves('distillation', ['--digits', '250', '--seeds', '1', '--epochs', '2'], 12));

  it('election', (context) => {
    if (elections.length < 2) context.skip('CC_DATA names no folder with the results of 2019 and 2017.');
    expectTableAndCurves('election', [...elections, '--epochs', '3'], 18);
  });
});
