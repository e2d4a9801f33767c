// The outlier score under distributions that are given, and not fitted: Pearson's, on the CC's own variances.
import { type Batch, createEngine, evaluateSync, type FloatArray } from '../../index.js';
import { checkKeys } from '../../util/checks.js';
import { LruCache } from '../../util/lru-cache.js';
import { withContext } from '../context.js';
import { closedShares } from '../shares.js';
import type { Calibration, Outliers, PassOptions } from '../types.js';
import { calibrationOf, shareAsFar } from './calibration.js';
import { emptyOutliers } from './result.js';

const MOST_DRAWS = 10_000;
const FEWEST_DRAWS = 500;
const MOST_SHARES = 2 ** 19;

/** The largest mean is rounded to one of so many steps, from an even share to the whole. */
const STEPS = 16;

const calibrations = new LruCache<Promise<Calibration>>(256);

interface Row {
  score: number;
  part: number;
  /** The number of parts that are present, and the largest mean. */
  present: number;
  largest: number;
}

/** The root mean square of a row's standardised residuals. A share in an absent part makes it infinite. */
function scoreRow(
  parts: number,
  x: FloatArray,
  start: number,
  mean: FloatArray,
  variance: FloatArray,
  from: number,
): Row {
  let sum = 0;
  let worst = 0;
  let part = 0;
  let present = 0;
  let largest = 0;
  for (let i = 0; i < parts; i++) {
    const residual = x[start + i] - mean[from + i];
    const square = Math.abs(residual) > 1e-7 * mean[from + i] ? (residual * residual) / variance[from + i] : 0;
    sum += square;
    if (square > worst) {
      worst = square;
      part = i;
    }
    if (mean[from + i] > 0) present++;
    if (mean[from + i] > largest) largest = mean[from + i];
  }
  return { score: Math.sqrt(sum / present), part, present, largest };
}

/** The score's distribution hangs on little but the number of parts and the largest mean, so draws with those two calibrate it. */
async function calibrationFor(parts: number, step: number): Promise<Calibration> {
  // So few draws are done before a worker has started.
  const cpu = await createEngine({ backend: 'cpu', threads: 1 });
  try {
    const rest = (1 - (step + 0.5 * Number(step > 0)) / STEPS) / parts;
    const eta = await cpu.etaFromMean({
      parts,
      mean: new Float64Array(parts).fill(rest).fill(1 - rest * (parts - 1), 0, 1),
    });
    const { mean, variance } = evaluateSync({ parts, eta }, ['mean', 'variance']);
    const count = Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, Math.floor(MOST_SHARES / parts)));
    const draws = await cpu.sample({ parts, eta }, { count, seed: 1 });
    const scores = new Float64Array(count).map(
      (_, row) => scoreRow(parts, draws, row * parts, mean, variance, 0).score,
    );
    return calibrationOf(scores, new Float64Array(count).fill(1));
  } finally {
    cpu.destroy();
  }
}

/** How far each row of `x` is from the batch's distribution, with the share of that distribution's own draws that are as far. */
export async function distributionOutliers(batch: Batch, options: PassOptions = {}): Promise<Outliers> {
  checkKeys('the options', options, ['close', 'engine', 'signal']);
  const { x: given, ...distributions } = batch;
  if (!given) throw new TypeError('Outlier scores need x, and the batch has none.');
  const { parts } = batch;
  return withContext(options.signal, async ({ cpu, pause }) => {
    const { mean, variance } = await (options.engine ?? cpu).evaluate(distributions, ['mean', 'variance'], {
      signal: options.signal,
    });
    const x = closedShares(parts, given, options.close);
    if (mean.length !== parts && mean.length !== x.length)
      throw new RangeError(
        `The parameters must have 1 row or ${x.length / parts}, as x has; got ${mean.length / parts}.`,
      );
    const outliers = emptyOutliers(x.length / parts);
    let [lastKey, calibration] = [-1, undefined as Calibration | undefined];
    for (let row = 0, start = 0; start < x.length; row++, start += parts) {
      const from = mean.length === parts ? 0 : start;
      const { score, part, present, largest } = scoreRow(parts, x, start, mean, variance, from);
      // Beyond 64 parts, their number is rounded to 6 bits.
      const count = Math.max(2, present & (-1 << Math.max(0, 26 - Math.clz32(present))));
      const step = Math.max(0, Math.min(STEPS - 1, Math.floor((STEPS * (largest * count - 1)) / (count - 1))));
      if (count * STEPS + step !== lastKey) {
        lastKey = count * STEPS + step;
        calibration = await calibrations.get(`${lastKey}`, () => calibrationFor(count, step));
      }
      outliers.score[row] = score;
      outliers.p[row] = shareAsFar(calibration as Calibration, score);
      outliers.part[row] = part;
      outliers.observed[row] = x[start + part];
      outliers.expected[row] = mean[from + part];
      if (row % 4096 === 0) await pause();
    }
    return outliers;
  });
}
