// npm run bench:regression: how long fits take, in Node. CC_DATA names the folder of the two outside data sets.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { Random } from '../harness/random.js';
import { simulate } from '../harness/simulation.js';
import { readElection, readRavel } from '../harness/tables.js';
import { createEngine, evaluateSync } from '../src/index.js';
import { type Data, fit, predict } from '../src/regression/index.js';
import { atLeast, atMost, type Check } from './findings.js';
import { checksTable, table, threeDigits } from './report.js';
import { timed, timeInTurn } from './timing.js';

const options = new Command('npm run bench:regression --')
  .option('--backend <name>', "where the large fits' passes run: auto, webgpu or cpu", 'auto')
  .option('--baseline <folder>', 'a built checkout of version 0.2.0, to fit the million rows too')
  .parse()
  .opts();

const [PARTS, PREDICTORS, ADAM_EPOCHS] = [10, 10, 500];
const cpu = await createEngine({ backend: 'cpu' });
const engine = await createEngine({ backend: options.backend });
const rows: string[][] = [];
const checks: Check[] = [];
const note = (name: string, ms: number, steps?: number): number =>
  rows.push([name, threeDigits(ms / 1000), `${steps ?? ''}`]);

/** With the most that the process grew by meanwhile. */
async function measureFit(data: Data): Promise<{ ms: number; steps: number; bytes: number; predictMs: number }> {
  const before = process.memoryUsage.rss();
  let peak = before;
  const watcher = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
  }, 20);
  const start = performance.now();
  const result = await fit(data, { engine }).finally(() => clearInterval(watcher));
  const ms = performance.now() - start;
  return {
    ms,
    steps: result.steps,
    bytes: peak - before,
    predictMs: await timed(() => predict(result, data, { engine })),
  };
}

async function measureLargeFits(): Promise<void> {
  const random = new Random(1);
  const slopes = Array.from({ length: PREDICTORS + 1 }, (_, term) =>
    Array.from(random.floats(PARTS, -1, 1), (value) => value * (term === 0 ? 10 : 2)),
  );
  const [small, large] = [await simulate(cpu, slopes, 100_000, 1), await simulate(cpu, slopes, 1_000_000, 1)];
  const eta = random.floats(large.x.length, -6, 6);
  const [pass] = await timeInTurn(
    [() => timed(() => evaluateSync({ parts: PARTS, eta }, ['logNormalizer', 'logNormalizerGradient']))],
    3,
  );
  const [ofLarge, ofSmall] = [await measureFit(large), await measureFit(small)];
  note('100,000 rows, 10 parts, 10 predictors', ofSmall.ms, ofSmall.steps);
  note('A million such rows', ofLarge.ms, ofLarge.steps);
  note('Their means and log-likelihoods, by predict', ofLarge.predictMs);
  note('One CPU pass of value plus gradient over them', pass.medianMs);
  checks.push(
    atMost('A million rows: times one CPU pass', ofLarge.ms / pass.medianMs, 50),
    atMost(
      "A million rows: growth of the process over the input's size",
      ofLarge.bytes / (8e6 * (PARTS + PREDICTORS)),
      3,
    ),
    atMost('A million rows: times 100,000', ofLarge.ms / ofSmall.ms, 12),
  );
  if (!options.baseline) return;
  const baseline = await import(pathToFileURL(resolve(options.baseline, 'dist/regression/index.js')).href);
  const baselineMs = await timed(() => baseline.fit(large));
  note('The million rows, by the baseline', baselineMs);
  checks.push(atLeast('A million rows: times faster than the baseline', baselineMs / ofLarge.ms, 5));
}

/** Sparse counts whose parts span four powers of ten, with a factor that changes none of them. */
function wideTable(rowCount: number, parts: number, levels: number): Data {
  const random = new Random(parts + levels);
  const sizes = random.floats(parts, -2, 2).map((power) => 10 ** power);
  const x = new Float64Array(rowCount * parts).map((_, at) =>
    Math.floor(sizes[at % parts] * Math.exp(2 * random.normal())),
  );
  for (let start = 0; start < x.length; start += parts) x[start]++;
  const level = Array.from({ length: rowCount }, (_, row) => `level ${row % levels}`);
  return { parts: Array.from(sizes, (_, i) => `part${i}`), x, predictors: { level } };
}

async function measureWideFits(): Promise<void> {
  const secondsOf = async (rowCount: number, parts: number, levels: number): Promise<number> => {
    const [data, start] = [wideTable(rowCount, parts, levels), performance.now()];
    const { steps } = await fit(data, { close: true });
    const ms = performance.now() - start;
    note(`${threeDigits(rowCount)} sparse rows, ${threeDigits(parts)} parts, ${threeDigits(levels)} levels`, ms, steps);
    return ms / 1000;
  };
  const sparse = await secondsOf(200, 400, 10);
  const [narrow, wide] = [await secondsOf(300, 250, 3), await secondsOf(300, 2500, 3)];
  const [few, many] = [await secondsOf(2000, 10, 200), await secondsOf(20_000, 10, 2000)];
  checks.push(
    atMost('400 sparse parts and 10 levels: seconds', sparse, 10),
    atMost('2,500 parts and 3 levels: seconds', wide, 10),
    atMost('Ten times the parts: times as long', wide / narrow, 15),
    atMost('Ten times the levels and the rows: times as long', many / few, 15),
  );
}

async function measureElection(folder: string): Promise<void> {
  const tf = await import('@tensorflow/tfjs');
  const { CC } = await import('../examples/learning/losses.js');
  const { network, step, useWasm } = await import('../examples/learning/network.js');
  await useWasm();
  const data = readElection(folder, 'train');
  const { steps, terms, rows: seats } = await fit(data);
  const targets = tf.tensor2d(Array.from(data.x), [seats, data.parts.length]);
  // An epoch takes the same time whatever the predictors' values.
  const inputs = tf.randomNormal([seats, terms.length - 1], 0, 1, 'float32', 1);
  const adam = (): void => {
    const [model, optimiser] = [network([terms.length - 1, data.parts.length], 1), tf.train.adam(0.1)];
    for (let epoch = 0; epoch < ADAM_EPOCHS; epoch++) step(model, optimiser, CC, inputs, targets);
  };
  const [newton, epochs] = await timeInTurn([() => timed(() => fit(data)), () => timed(adam)], 5);
  note('The election: 509 seats, 5 parts, 7 terms', newton.medianMs, steps);
  note(`The same model by ${ADAM_EPOCHS} full-batch epochs of Adam, with ccLoss on wasm`, epochs.medianMs);
  checks.push(atLeast('The election: times faster than Adam', epochs.medianMs / newton.medianMs, 10));
}

async function measureRavel(folder: string): Promise<void> {
  const data = readRavel(folder);
  const start = performance.now();
  const { steps, separation } = await fit(data, { close: true });
  const ms = performance.now() - start;
  note(`Ravel: 394 samples, 305 parts, ${separation.length} of them separated`, ms, steps);
  checks.push(atMost('Ravel: Newton steps', steps, 20), atMost('Ravel: seconds', ms / 1000, 60));
}

await measureLargeFits();
await measureWideFits();
if (process.env.CC_DATA) {
  await measureElection(process.env.CC_DATA);
  await measureRavel(process.env.CC_DATA);
}
console.log(
  `Large fits on ${engine.adapter?.name ?? 'the CPU'}${engine.adapter?.software ? ' (a software adapter)' : ''}\n`,
);
console.log(`${table(['Case', 'Seconds', 'Newton steps'], rows)}\n\n${checksTable(checks)}`);
engine.destroy();
