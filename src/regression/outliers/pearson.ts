// The outlier score under distributions that are given, and not fitted: Pearson's, on the CC's own variances.
import { type Batch, createEngine, evaluateSync } from '../../index.js';
import { checkKeys } from '../../util/checks.js';
import { LruCache } from '../../util/lru-cache.js';
import { withContext } from '../context.js';
import { closedShares } from '../shares.js';
import type { Calibration, OutlierOptions, Outliers } from '../types.js';
import { calibrationOf } from './calibration.js';
import { checkedMoment, checkTop, type Judge, outliersBy } from './ranking.js';

const MOST_DRAWS = 10_000;
const FEWEST_DRAWS = 500;
const MOST_SHARES = 2 ** 19;

/** The largest mean is rounded to one of so many steps, from an even share to the whole. */
const STEPS = 16;

const calibrations = new LruCache<Promise<Calibration>>(256);

class PearsonJudge implements Judge {
  readonly parts: number;
  readonly x: Float64Array;
  readonly mean: Float64Array;
  private readonly variance: Float64Array;
  /** From one row's moments to the next's. */
  private readonly stride: number;
  private readonly calibrations = new Map<number, Calibration>();

  constructor(parts: number, x: Float64Array, mean: Float64Array, variance: Float64Array) {
    this.parts = parts;
    this.x = x;
    this.mean = mean;
    this.variance = variance;
    this.stride = mean.length === parts ? 0 : parts;
  }

  /** The root mean square of the standardised residuals of the parts that are present. */
  scoreOf(row: number): number {
    let sum = 0;
    let present = 0;
    for (let part = 0; part < this.parts; part++) {
      sum += this.squareAt(row, part);
      if (this.mean[row * this.stride + part] > 0) present++;
    }
    return Math.sqrt(sum / present);
  }

  partOf(row: number): number {
    let worstPart = 0;
    let worst = 0;
    for (let part = 0; part < this.parts; part++) {
      const square = this.squareAt(row, part);
      if (square <= worst) continue;
      worst = square;
      worstPart = part;
    }
    return worstPart;
  }

  calibrationOf(row: number): Calibration | Promise<Calibration> {
    let present = 0;
    let largest = 0;
    for (let at = row * this.stride, end = at + this.parts; at < end; at++) {
      if (this.mean[at] > 0) present++;
      if (this.mean[at] > largest) largest = this.mean[at];
    }
    // Beyond 64 parts, their number is rounded to 6 bits.
    const count = Math.max(2, present & (-1 << Math.max(0, 26 - Math.clz32(present))));
    const step = Math.max(0, Math.min(STEPS - 1, Math.floor((STEPS * (largest * count - 1)) / (count - 1))));
    return this.calibrations.get(count * STEPS + step) ?? this.calibrate(count, step);
  }

  private async calibrate(count: number, step: number): Promise<Calibration> {
    const calibration = await calibrations.get(`${count} ${step}`, () => calibrationFor(count, step));
    this.calibrations.set(count * STEPS + step, calibration);
    return calibration;
  }

  /** A share in an absent part makes it infinite. */
  private squareAt(row: number, part: number): number {
    const at = row * this.stride + part;
    const residual = this.x[row * this.parts + part] - this.mean[at];
    return Math.abs(residual) > 1e-7 * this.mean[at] ? (residual * residual) / this.variance[at] : 0;
  }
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
    const judge = new PearsonJudge(parts, draws, mean, variance);
    const scores = new Float64Array(count).map((_, row) => judge.scoreOf(row));
    return calibrationOf(scores, new Float64Array(count).fill(1));
  } finally {
    cpu.destroy();
  }
}

/** How far each row of `x` is from the batch's distribution, with the share of that distribution's own draws that are as far. */
export async function distributionOutliers(batch: Batch, options: OutlierOptions = {}): Promise<Outliers> {
  checkKeys('the options', options, ['close', 'engine', 'signal', 'top', 'moments']);
  const { x: given, ...distributions } = batch;
  if (!given) throw new TypeError('Outlier scores need x, and the batch has none.');
  const [{ parts }, { signal }, top] = [batch, options, checkTop(options.top)];
  return withContext(signal, async ({ cpu, pause }) => {
    const moments =
      options.moments ?? (await (options.engine ?? cpu).evaluate(distributions, ['mean', 'variance'], { signal }));
    const x = closedShares(parts, given, options.close);
    const { length } = moments.mean;
    if (!options.moments && length !== parts && length !== x.length)
      throw new RangeError(`The parameters must have 1 row or ${x.length / parts}, as x has; got ${length / parts}.`);
    const mean = checkedMoment('mean', moments.mean, [parts, x.length]);
    const variance = checkedMoment('variance', moments.variance, [length]);
    return outliersBy(new PearsonJudge(parts, x, mean, variance), top, pause);
  });
}
