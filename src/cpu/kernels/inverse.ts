// Closes rows of shares, and finds the logits that have them as their mean. A part's depth is near 1 / mean, so
// adding 1 / target − 1 / mean to it gains half a digit a step.
import { abs, all, any, both, either, FLOAT32, get, keep, maskOf, max, min, not, select, set } from './lanes.js';
import { readShares } from './lib/composition.js';
import { findMeans, prepareSolver, solve } from './lib/contour.js';
import { depthsToGaps, isPresent } from './lib/gaps.js';
import { anyOverLanes, beginBlock, maxOverLanes, nextGroup } from './lib/group.js';
import { has, smallestMean } from './lib/job.js';
import { allocateGaps, allocateRows, prepareRows, scratch, steps, sumOf, writeRows } from './lib/rows.js';
import { Port } from './ports.js';

const MAX_STEPS: i32 = FLOAT32 ? 32 : 50;
const CLOSE_ENOUGH: f64 = FLOAT32 ? 2e-6 : 2e-11;

// After so many steps only rounding is left in float32, which moves many tied parts to and fro together. The tolerance
// then rises, so that the search ends on one of its better steps.
const CONVERGING_STEPS: f64 = 12;
const RISE_A_STEP: f64 = FLOAT32 ? 1e-6 : 0;

let targets: i32 = 0;
let gaps: i32 = 0;
let means: i32 = 0;

export function prepareInverse(): void {
  prepareRows();
  prepareSolver(false);
  targets = allocateRows(1);
  gaps = allocateGaps(1);
  means = allocateRows(1);
}

/** Says which rows have a share that no logits can give. */
function guessGaps(): Mask {
  let tiny = maskOf(false);
  for (let i = 0, count = steps; i < count; i++) {
    const target = abs(get(targets, i));
    tiny = either(tiny, both(target > all(0), target < all(smallestMean)));
    set(gaps, i, all(1) / target);
  }
  depthsToGaps(gaps);
  return anyOverLanes(tiny);
}

/** A finished row stands still, so that its result does not depend on its neighbours. */
function refineGaps(moves: Mask): void {
  const count = steps;
  const misses = scratch;
  for (let attempt = 0; attempt < MAX_STEPS; attempt++) {
    solve(gaps);
    findMeans(means);
    for (let i = 0; i < count; i++) set(misses, i, get(means, i) - get(targets, i));
    // It is rounding alone. Steps that chased it would put all of it on the top part.
    const surplus = sumOf(misses);
    let worst = all(0);
    for (let i = 0; i < count; i++) {
      const miss = get(misses, i) / get(targets, i);
      set(misses, i, miss);
      worst = max(worst, abs(miss));
    }
    moves = both(moves, maxOverLanes(worst) > max(all(CLOSE_ENOUGH), all((attempt - CONVERGING_STEPS) * RISE_A_STEP)));
    if (!any(moves)) return;
    for (let i = 0; i < count; i++) {
      const gap = get(gaps, i);
      set(gaps, i, gap + keep(both(moves, isPresent(gap)), (get(misses, i) - surplus) / get(means, i)));
    }
    depthsToGaps(gaps);
  }
}

export function inverse(rows: i32): void {
  for (beginBlock(rows); nextGroup();) {
    let invalid = readShares(targets);
    if (has(Port.etaFromMean)) {
      invalid = either(invalid, guessGaps());
      refineGaps(not(invalid));
      for (let i = 0, count = steps; i < count; i++) {
        const gap = get(gaps, i);
        set(gaps, i, all(0) - select(isPresent(gap), min(gap, all(1 / smallestMean)), gap));
      }
      writeRows(Port.etaFromMean, gaps, invalid);
    }
    if (has(Port.shares)) writeRows(Port.shares, targets, invalid);
  }
}
