// Exact draws by rejection, from independent exponentials y whose means are the weights w at the saddle.
// If the top part is heavy, it takes what the others leave of 1. Otherwise y is divided by its sum.
import {
  abs,
  all,
  any,
  both,
  either,
  get,
  keep,
  LANES,
  loadReal,
  maskOf,
  max,
  min,
  not,
  REAL_BYTES,
  select,
  set,
  storeReal,
} from './lanes.js';
import { accepts } from './lib/acceptance.js';
import { atanhExcess, isNotANumber, log } from './lib/elementary.js';
import { absentIn, findTopPart, measureGaps } from './lib/gaps.js';
import { beginBlock, nextGroup } from './lib/group.js';
import { addressOf, inLogits, parts } from './lib/job.js';
import { allocate, LANES_BYTES } from './lib/memory.js';
import { nextUniform, parameterRowOf, seedGroup } from './lib/random.js';
import {
  allocateGaps,
  allocateRows,
  partNumbers,
  prepareRows,
  readRowsAt,
  scratch,
  steps,
  sumOf,
  writeRows,
} from './lib/rows.js';
import { findSaddle, guessSaddle, prepareSaddle, presentParts, saddleShift, weigh, weights } from './lib/saddle.js';
import { Port } from './ports.js';

let gaps: i32 = 0;
let y: i32 = 0;
/** The lanes' parameter rows side by side, when they differ. */
let staged: i32 = 0;

let invalid: Mask = maskOf(false);
/** The top part if it is heavy, else −1. */
let leftOut: Lanes = all(-1);

export function prepareSample(): void {
  prepareRows();
  prepareSaddle();
  gaps = allocateGaps(1);
  y = allocateRows(1);
  staged = allocate(steps * LANES_BYTES);
}

function readParameters(given: i32): void {
  if (parameterRowOf(0) === parameterRowOf(LANES - 1)) {
    readRowsAt(addressOf(Port.parameters, parameterRowOf(0), 0), 0, given, absentIn(inLogits));
    return;
  }
  const rowBytes = parts * REAL_BYTES;
  for (let lane = 0; lane < LANES; lane++) {
    const from = addressOf(Port.parameters, parameterRowOf(lane), 0);
    for (let at = 0, to = staged + lane * rowBytes; at < rowBytes; at += REAL_BYTES)
      storeReal(to + at, loadReal(from + at));
  }
  readRowsAt(staged, rowBytes, given, absentIn(inLogits));
}

function weighParts(): void {
  readParameters(scratch);
  invalid = isNotANumber(measureGaps(scratch, gaps, inLogits));
  guessSaddle(gaps);
  findSaddle(gaps, maskOf(true));
  weigh(gaps, saddleShift);
  // Where the two ways accept equally often, by Stirling's formula.
  const heavyTop = all(2 * Math.PI) * saddleShift * saddleShift < presentParts - all(1 / 6);
  leftOut = all(-1);
  if (!any(heavyTop)) return;
  leftOut = select(heavyTop, findTopPart(gaps), leftOut);
  for (let i = 0; i < steps; i++) set(weights, i, keep(get(partNumbers, i) !== leftOut, get(weights, i)));
}

/** z − log(1 + z), by a series where that would cancel. */
function shortfall(z: Lanes): Lanes {
  const q = z / (all(2) + z);
  return select(abs(z) < all(0.3), z * q - q * q * q * atanhExcess(q), z - log(max(all(1) + z, all(1e-30))));
}

/** Leaves the group's draws in y. */
function draw(): void {
  const count = steps;
  const exponentials = scratch;
  const heavyTop = leftOut >= all(0);
  let total = all(1);
  for (let pending = not(invalid); any(pending);) {
    for (let i = 0; i < count; i++) {
      const weight = get(weights, i);
      const exponential = keep(weight > all(0), -log(nextUniform()));
      set(exponentials, i, exponential);
      set(y, i, select(pending, exponential * weight, get(y, i)));
    }
    total = sumOf(y);
    const ofClosing = presentParts * shortfall(sumOf(exponentials) / (total * presentParts) - all(1));
    const accepted = accepts(select(heavyTop, saddleShift * (all(1) - total), ofClosing));
    pending = both(pending, either(not(accepted), both(heavyTop, total > all(1))));
  }
  const divisor = select(heavyTop, all(1), total);
  for (let i = 0; i < count; i++) {
    set(y, i, select(get(partNumbers, i) === leftOut, all(1) - total, min(get(y, i) / divisor, all(1))));
  }
}

export function sample(rows: i32): void {
  // The parameter row that all lanes were weighed for, if they had the same one.
  let weighedRow = -1;
  for (beginBlock(rows); nextGroup();) {
    seedGroup();
    const onlyRow = parameterRowOf(0) === parameterRowOf(LANES - 1) ? parameterRowOf(0) : -1;
    if (onlyRow < 0 || onlyRow !== weighedRow) weighParts();
    weighedRow = onlyRow;
    draw();
    writeRows(Port.sample, y, invalid);
  }
}
