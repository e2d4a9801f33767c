// Finds the saddle point of the integrand. A contour that passes near it has terms that do not cancel.
import { LEAST_SKEW, SADDLE_TOLERANCE } from '../../../batch/rules-float32.js';
import { NEAR_ENOUGH } from '../../../batch/rules-float64.js';
import { abs, all, any, both, FLOAT32, get, keep, max, select, set, sqrt } from '../lanes.js';
import { lanesShareRow, sumOverLanes } from './group.js';
import { allocateRows, paddedSteps, steps, sumOf } from './rows.js';

/** Valid rows take about ten steps at most. The cap ends the search on invalid ones. */
const MAX_STEPS: i32 = 32;

/** w = 1 / (shift + gap), at the shift last tried. */
export let weights: i32 = 0;
export let presentParts: Lanes = all(0);

/** Above the top logit: where Σw is about 1. */
export let saddleShift: Lanes = all(0);
/** 1 / √Σw² */
export let saddleWidth: Lanes = all(0);
/** Σw³ in units of the width: 1 if the top part is alone, and near 0 among many equals. */
export let saddleSkew: Lanes = all(0);

export function prepareSaddle(): void {
  weights = allocateRows(1);
}

export function weigh(gaps: i32, shift: Lanes): void {
  for (let i = 0, count = paddedSteps(), to = weights; i < count; i++) set(to, i, all(1) / (shift + get(gaps, i)));
}

/** Counts the present parts, and starts the search below the saddle. */
export function guessSaddle(gaps: i32): void {
  const one = all(1);
  const infinity = all(Infinity);
  let present = all(0);
  let total = all(0);
  for (let i = 0, count = steps; i < count; i += 2) {
    const gap = get(gaps, i);
    const next = get(gaps, i + 1);
    present += keep(gap < infinity, one) + keep(next < infinity, one);
    total += keep(gap < infinity, gap) + keep(next < infinity, next);
  }
  presentParts = sumOverLanes(present);
  // The saddle is above both: by the top part's w, and by Jensen's inequality.
  saddleShift = max(one, presentParts - sumOverLanes(total) / presentParts);
}

/** The saddle of the row that has the same top part, Σw and Σw², and all its other parts tied. It is never past the true one. */
function betterShift(shift: Lanes, first: Lanes, second: Lanes): Lanes {
  const top = all(1) / shift;
  const rest = first - top;
  // The divisor is a little too large, so that rounding cannot make it 0.
  const span = rest / (all(1.000001) * second - top * top);
  const half = all(0.5) * (rest * span - max(span - shift, all(0)) - all(1));
  return all(1) + half + sqrt(half * half + rest * span);
}

/** Goes on from the guess, in the wanted lanes, until it is as near as the rules of this precision need. */
export function findSaddle(gaps: i32, wanted: Mask): void {
  for (let attempt = 0; ; attempt++) {
    const shift = saddleShift;
    let first = all(0);
    let second = all(0);
    let third = all(0);
    // An invalid row may have left NaN in the padding, which the careful sum reads.
    for (let i = 0, count = lanesShareRow ? paddedSteps() : steps, to = weights; i < count; i++) {
      const weight = all(1) / (shift + get(gaps, i));
      set(to, i, weight);
      first += weight;
      second += weight * weight;
      third += weight * weight * weight;
    }
    // The miss is this sum's error times the width, so a long row needs it added up with care.
    if (lanesShareRow) first = sumOf(weights);
    second = sumOverLanes(second);
    const width = all(1) / sqrt(second);
    const skew = (sumOverLanes(third) * width) / second;
    // In widths.
    const miss = (first - all(1)) * width;
    const far = both(
      wanted,
      FLOAT32 ? abs(miss) * (skew + all(LEAST_SKEW)) > all(SADDLE_TOLERANCE) : miss > all(NEAR_ENOUGH),
    );
    if (!any(far) || attempt === MAX_STEPS) {
      // The float32 rules stop sooner, and count on one step of Newton's method on 1 / Σw.
      const step = FLOAT32 ? first * miss * width : all(0);
      saddleShift = shift + step;
      saddleWidth = width + step * skew;
      saddleSkew = skew;
      return;
    }
    saddleShift = select(far, betterShift(shift, first, second), shift);
  }
}
