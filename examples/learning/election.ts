// npm run election -- 2019.csv 2017.csv: vote shares from four predictors, under three losses.
import * as tf from '@tensorflow/tfjs';
import { Command } from 'commander';
import { type Data, fit as fitExactly, predict } from 'continuous-categorical/regression';
import { table } from '../../bench/report.js';
import { type Point, writeCurves } from './curves.js';
import { PARTS, readSeats, type Seat } from './election-data.js';
import { CC, CROSS_ENTROPY, DIRICHLET } from './losses.js';
import { average, meansOf, network, step, useWasm } from './network.js';

const command = new Command('npm run election --')
  .argument('<2019.csv>', "the Commons Library's results of 2019 by constituency")
  .argument('<2017.csv>', 'the same for 2017')
  .option('--epochs <count>', 'full-batch steps', '2000')
  .option('--out <file>', 'where the curves go', 'build/election.svg')
  .parse();
const epochs = Number(command.opts().epochs);

const FAMILIES = { CC, Dirichlet: DIRICHLET, 'Cross-entropy': CROSS_ENTROPY };
const HIDDEN = { Linear: [], MLP: [20] };

/** Each loss gets its best of these rates, by the error on the training seats: the losses' outputs differ widely in scale. */
const OPTIMISERS: Record<string, [(rate: number) => tf.Optimizer, number[]]> = {
  Adam: [(rate) => tf.train.adam(rate), [0.01, 0.1, 1]],
  RMSprop: [(rate) => tf.train.rmsprop(rate), [0.001, 0.01, 0.1]],
  Adadelta: [(rate) => tf.train.adadelta(rate), [0.1, 1, 10]],
};

function dataOf(seats: Seat[]): Data {
  const names = Object.keys(seats[0].predictors) as (keyof Seat['predictors'])[];
  const columns = names.map((name) => [name, seats.map(({ predictors }) => predictors[name])]);
  return { parts: PARTS, x: seats.flatMap(({ shares }) => shares), predictors: Object.fromEntries(columns) };
}

function errorsOf(means: ArrayLike<number>, seats: Seat[]): { mae: number; rmse: number } {
  const misses = seats.flatMap(({ shares }) => shares).map((share, i) => share - means[i]);
  return { mae: average(misses.map(Math.abs)), rmse: Math.sqrt(average(misses.map((miss) => miss ** 2))) };
}

const { train, test } = readSeats(command.args[0], command.args[1]);
const exact = await fitExactly(dataOf(train));
await useWasm();

/** Numbers standardised and levels as indicators. */
function inputsOf(seats: Seat[]): tf.Tensor2D {
  const termsOf = (seat: Seat): number[] =>
    exact.predictors.flatMap(({ name, levels }) => {
      const value = seat.predictors[name as keyof Seat['predictors']];
      if (levels) return levels.slice(1).map((level) => Number(level === value));
      const term = exact.terms.indexOf(name) - 1;
      return (Number(value) - exact.coding.centres[term]) / exact.coding.scales[term];
    });
  return tf.tensor2d(seats.map(termsOf));
}

const [trainInputs, testInputs] = [train, test].map(inputsOf);
const targets = tf.tensor2d(train.map(({ shares }) => shares));
const cellsOf = ({ mae, rmse }: { mae: number; rmse: number }): string[] => [mae.toFixed(4), rmse.toFixed(4)];
const rows = [
  ['Linear', 'CC', 'Newton (`fit`)', '', ...cellsOf(errorsOf((await predict(exact, dataOf(test))).mean, test))],
];
const points: Point[] = [];
for (const [row, hidden] of Object.entries(HIDDEN)) {
  for (const [loss, family] of Object.entries(FAMILIES)) {
    for (const [column, [open, rates]] of Object.entries(OPTIMISERS)) {
      console.error(`${row}, ${loss}, ${column}`);
      const runs = rates.map((rate) => {
        const [model, optimiser] = [network([trainInputs.shape[1], ...hidden, PARTS.length], 1), open(rate)];
        const curve: Point[] = [];
        for (let epoch = 1; epoch <= epochs; epoch++) {
          step(model, optimiser, family, trainInputs, targets);
          if (epoch % Math.ceil(epochs / 50) === 0)
            curve.push({ loss, row, column, epoch, error: errorsOf(meansOf(model, family, testInputs), test).rmse });
        }
        const trained = errorsOf(meansOf(model, family, trainInputs), train).rmse || Infinity;
        return { rate, curve, trained, tested: errorsOf(meansOf(model, family, testInputs), test) };
      });
      const [best] = runs.sort((a, b) => a.trained - b.trained);
      rows.push([row, loss, column, `${best.rate}`, ...cellsOf(best.tested)]);
      points.push(...best.curve);
    }
  }
}
console.log(`${train.length} seats to train on and ${test.length} to test, ${epochs} epochs\n`);
console.log(table(['Model', 'Loss', 'Optimiser', 'Rate', 'Test MAE', 'Test RMSE'], rows));
writeCurves(command.opts().out, points, 'Test RMSE');
