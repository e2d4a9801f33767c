// From a score to the share of ordinary rows that score as much.
import { SMALLEST_P } from '../inference/tails.js';
import type { Calibration } from '../types.js';
import { indicesWhere, sumOf } from '../vectors.js';

/** Of many scores, one is kept each time that the share has grown by this factor, or by this much. */
const SHARE_FACTOR = 1.1;
const SHARE_STEP = 0.01;

/** Past the largest ordinary score, the share falls as this power of the score. That is slow, as nothing is known there. */
const TAIL_POWER = 3;

/** Rows that are the same make the share drop at once. If it drops by more than `TIED`, it does so within this factor of their score. */
const TIED = 0.05;
const PAST_A_TIE = 1.5;

export function calibrationOf(scores: Float64Array, counts: Float64Array): Calibration {
  const total = sumOf(counts);
  const kept: Calibration = { scores: [], shares: [] };
  const order = indicesWhere(scores.length, () => true).sort((a, b) => scores[b] - scores[a]);
  let [above, last] = [0, 0];
  for (const [i, row] of order.entries()) {
    above += counts[row];
    const share = above / (total + 1);
    const isDue = share >= Math.min(SHARE_FACTOR * last, last + SHARE_STEP) || i === order.length - 1;
    if (!isDue || scores[row] === scores[order[i + 1]]) continue;
    if (share - last > TIED + 1 / total && PAST_A_TIE * scores[row] < kept.scores[0]) {
      kept.scores.unshift(PAST_A_TIE * scores[row]);
      kept.shares.unshift(last + 1 / (total + 1));
    }
    kept.scores.unshift(scores[row]);
    kept.shares.unshift(share);
    last = share;
  }
  return kept;
}

export function shareAsFar({ scores, shares }: Calibration, score: number): number {
  let low = -1;
  let high = scores.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (scores[middle] < score) low = middle;
    else high = middle;
  }
  if (high === scores.length) return Math.max(SMALLEST_P, shares[low] * (scores[low] / score) ** TAIL_POWER);
  const from = low < 0 ? 0 : scores[low];
  const fromShare = low < 0 ? 1 : shares[low];
  return fromShare + (shares[high] - fromShare) * ((score - from) / (scores[high] - from) || 0);
}

/** The highest kept score that at least this share of the rows reach, or else the lowest. */
export function scoreReachedBy({ scores, shares }: Calibration, share: number): number {
  return scores.findLast((_, i) => shares[i] >= share) ?? scores[0];
}
