// log E exp(t·x) = log Z(eta + t) − log Z(eta).
import { abs, all, either, get, min, select, set } from './lanes.js';
import { readVector } from './lib/composition.js';
import { logAboveTop, prepareSolver, solve } from './lib/contour.js';
import { isNotANumber } from './lib/elementary.js';
import { absentIn, depthsToGaps, measureGaps } from './lib/gaps.js';
import { beginBlock, nextGroup, writeValue } from './lib/group.js';
import { inLogits, rowBytesOf } from './lib/job.js';
import { allocateGaps, allocateRows, prepareRows, readRows, steps } from './lib/rows.js';
import { Port } from './ports.js';

let given: i32 = 0;
let gaps: i32 = 0;
/** t, and then the depths that it leaves. */
let tilted: i32 = 0;

let solved = false;
let highest: Lanes = all(0);
let before: Lanes = all(0);

export function prepareMgf(): void {
  prepareRows();
  prepareSolver(false);
  given = allocateRows(1);
  gaps = allocateGaps(1);
  tilted = allocateGaps(1);
  solved = false;
}

/** top − logit − t. Of the three terms, the two that cancel most are added first. */
function depthOf(logit: Lanes, gap: Lanes, t: Lanes): Lanes {
  const byLogit = select(abs(logit + t) < gap, highest - (logit + t), gap - t);
  return select(abs(highest - t) < min(gap, abs(logit + t)), highest - t - logit, byLogit);
}

export function mgf(rows: i32): void {
  for (beginBlock(rows); nextGroup();) {
    // A broadcast row is solved once.
    if (!solved || rowBytesOf(Port.parameters) > 0) {
      readRows(Port.parameters, given, absentIn(inLogits));
      highest = measureGaps(given, gaps, inLogits);
      solve(gaps);
      before = logAboveTop();
      solved = true;
    }
    const invalid = either(isNotANumber(highest), readVector(tilted));
    for (let i = 0, count = steps; i < count; i++) {
      const t = get(tilted, i);
      set(tilted, i, inLogits ? depthOf(get(given, i), get(gaps, i), t) : get(gaps, i) - t);
    }
    const least = depthsToGaps(tilted);
    solve(tilted);
    writeValue(Port.logMgf, logAboveTop() - before - least, invalid);
  }
}
