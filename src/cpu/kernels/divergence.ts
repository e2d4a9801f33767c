// KL(p ‖ q) = log Z_q − log Z_p − δ·mean_p, with δ = eta_q − eta_p. That cancels for near rows, where it is taken as
// ½ δᵀ Σ δ instead, with Σ the covariance a third of the way from p to q, which is right to third order.
import { abs, all, any, both, either, get, keep, maskOf, max, not, select, set } from './lanes.js';
import { dot, meanGap } from './lib/composition.js';
import { findMeans, logAboveTop, prepareSolver, solve } from './lib/contour.js';
import { isNotANumber, logRatio } from './lib/elementary.js';
import { absentIn, depthsToGaps, isPresent, measureGaps } from './lib/gaps.js';
import { anyOverLanes, beginBlock, nextGroup, writeValue } from './lib/group.js';
import { inLogits, qInLogits } from './lib/job.js';
import { prepareMoments, varianceAlong } from './lib/moments.js';
import { isNear } from './lib/near.js';
import { allocateGaps, allocateRows, prepareRows, readRows, steps } from './lib/rows.js';
import { Port } from './ports.js';

let p: i32 = 0;
let q: i32 = 0;
let pGaps: i32 = 0;
let qGaps: i32 = 0;
/** δ less a constant, and 0 for absent parts. */
let changes: i32 = 0;
let means: i32 = 0;

export function prepareDivergence(): void {
  prepareRows();
  // Near rows take a variance, but to so few digits that the rule for means will do.
  prepareSolver(false);
  prepareMoments();
  p = allocateRows(1);
  q = allocateRows(1);
  pGaps = allocateGaps(1);
  qGaps = allocateGaps(1);
  changes = allocateRows(1);
  means = allocateRows(1);
}

function logitChange(before: Lanes, after: Lanes): Lanes {
  return inLogits ? after - before : logRatio(after, before);
}

/** Says in which rows the present parts differ. */
function findChanges(pHighest: Lanes, qHighest: Lanes): Mask {
  const topsChange = logitChange(pHighest, qHighest);
  let differ = maskOf(false);
  for (let i = 0, count = steps; i < count; i++) {
    const pGap = get(pGaps, i);
    const qGap = get(qGaps, i);
    let change = pGap - qGap;
    if (inLogits === qInLogits) {
      // Near parameters subtract exactly, while each gap has been rounded.
      const direct = logitChange(get(p, i), get(q, i));
      change = select(abs(direct) < pGap, direct - topsChange, change);
    }
    const inBoth = both(isPresent(pGap), isPresent(qGap));
    set(changes, i, keep(inBoth, change));
    differ = either(differ, both(not(inBoth), pGap !== qGap));
  }
  return anyOverLanes(differ);
}

function nearDivergence(): Lanes {
  for (let i = 0; i < steps; i++) set(qGaps, i, (all(2) * get(pGaps, i) + get(qGaps, i)) * all(1 / 3));
  depthsToGaps(qGaps);
  solve(qGaps);
  return all(0.5) * varianceAlong(changes);
}

export function divergence(rows: i32): void {
  for (beginBlock(rows); nextGroup();) {
    readRows(Port.parameters, p, absentIn(inLogits));
    readRows(Port.q, q, absentIn(qInLogits));
    const pHighest = measureGaps(p, pGaps, inLogits);
    const qHighest = measureGaps(q, qGaps, qInLogits);
    const differ = findChanges(pHighest, qHighest);
    solve(qGaps);
    const ofQ = logAboveTop();
    solve(pGaps);
    const ofP = logAboveTop();
    findMeans(means);
    let value = ofQ - ofP - dot(means, changes);
    const near = both(not(differ), isNear(value, max(abs(ofP), meanGap(means, pGaps))));
    if (any(near)) value = select(near, nearDivergence(), value);
    const invalid = either(isNotANumber(pHighest), isNotANumber(qHighest));
    writeValue(Port.klDivergence, select(differ, all(Infinity), max(all(0), value)), invalid);
  }
}
