// What both kinds of outlier score share: every row is scored, and those that are asked for are explained.
import type { FloatArray } from '../../index.js';
import { checkInteger } from '../../util/checks.js';
import { BLOCK_VALUES } from '../context.js';
import type { Calibration, Outliers } from '../types.js';
import { shareAsFar } from './calibration.js';

/** Compares the rows of `x` with those of `mean`, which may have one for all. */
export interface Judge {
  parts: number;
  x: Float64Array;
  mean: Float64Array;
  scoreOf(row: number): number;
  /** The part that is most out of line. */
  partOf(row: number): number;
  calibrationOf(row: number): Calibration | Promise<Calibration>;
}

export function checkTop(top: number | undefined): number | undefined {
  return top === undefined ? top : checkInteger('top', top, 1);
}

/** A moment in float64, which must have one of these lengths. */
export function checkedMoment(name: string, values: FloatArray | undefined, lengths: number[]): Float64Array {
  if (values && lengths.includes(values.length))
    return values instanceof Float64Array ? values : new Float64Array(values);
  throw new RangeError(`moments.${name} must hold ${lengths.join(' or ')} values; got ${values?.length ?? 'none'}.`);
}

/** The rows with the highest scores, in order. Of equals the earlier comes first. */
function highest(scores: Float64Array, count: number): Uint32Array {
  const rows: number[] = [];
  const cut = (): unknown => rows.sort((a, b) => scores[b] - scores[a] || a - b).splice(count);
  let bar = -Infinity;
  for (let row = 0; row < scores.length; row++) {
    if (!(scores[row] > bar) || rows.push(row) < 2 * count) continue;
    cut();
    bar = scores[rows[count - 1]];
  }
  cut();
  return Uint32Array.from(rows);
}

function writeScores(judge: Judge, scores: Float64Array, first: number, end: number): void {
  for (let row = first; row < end; row++) scores[row] = judge.scoreOf(row);
}

export async function outliersBy(judge: Judge, top: number | undefined, pause: () => Promise<void>): Promise<Outliers> {
  const { parts, x, mean } = judge;
  const [scores, blockRows] = [new Float64Array(x.length / parts), Math.ceil(BLOCK_VALUES / parts)];
  for (let first = 0; first < scores.length; first += blockRows) {
    writeScores(judge, scores, first, Math.min(scores.length, first + blockRows));
    await pause();
  }
  const row = top === undefined ? new Uint32Array(scores.length).map((_, i) => i) : highest(scores, top);
  const [score, p, observed, expected] = [0, 1, 2, 3].map(() => new Float64Array(row.length));
  const part = new Uint32Array(row.length);
  for (let i = 0; i < row.length; i++) {
    const calibration = judge.calibrationOf(row[i]);
    score[i] = scores[row[i]];
    p[i] = shareAsFar(calibration instanceof Promise ? await calibration : calibration, score[i]);
    part[i] = judge.partOf(row[i]);
    observed[i] = x[row[i] * parts + part[i]];
    expected[i] = mean[(mean.length === parts ? 0 : row[i] * parts) + part[i]];
    if ((i + 1) % blockRows === 0) await pause();
  }
  return { row, score, p, part, observed, expected };
}
