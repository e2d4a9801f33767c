// Each row of x against every shared row of parameters, with the pairs' terms reduced to one result.
import { all, any, either, get, keep, loadFloat64, maskOf, max, not, select, set } from './lanes.js';
import { meanGap, readShares } from './lib/composition.js';
import { exp, isNotANumber, log } from './lib/elementary.js';
import { isPresent } from './lib/gaps.js';
import { beginBlock, nextGroup, writeValue } from './lib/group.js';
import { addressOf, has, isModerate, parts, sharedRows } from './lib/job.js';
import { allocate, LANES_BYTES } from './lib/memory.js';
import { allocateRows, prepareRows, rowsBytes, steps } from './lib/rows.js';
import { gaps, highest, prepareSummaries, selectSummary, summariseShared, summaryLog } from './lib/summary.js';
import { Port } from './ports.js';

/** A sum over more parts needs care. */
const MAX_PLAIN_PARTS: i32 = 32;

let shares: i32 = 0;
/** For each component: its prior, less the largest prior, less log Z − top. */
let levels: i32 = 0;
let terms: i32 = 0;
let largestPrior: f64 = 0;
let invalidComponent = false;
let sumsPlainly = false;

function priorOf(component: i32): f64 {
  return has(Port.logPrior) ? loadFloat64(addressOf(Port.logPrior, 0, component)) : 0;
}

export function prepareMixture(): void {
  prepareRows();
  prepareSummaries(sharedRows);
  shares = allocateRows(1);
  levels = allocate(sharedRows * LANES_BYTES);
  terms = allocate((sharedRows + 3) * LANES_BYTES);
  // Room for `sumGapsPlainly` to read past the last component.
  allocate(3 * rowsBytes());
  // A common offset of the priors would round their differences away.
  largestPrior = -1e30;
  for (let component = 0; component < sharedRows; component++)
    largestPrior = Math.max(largestPrior, priorOf(component));
  invalidComponent = false;
  sumsPlainly = parts <= MAX_PLAIN_PARTS;
  for (let component = 0; component < sharedRows; component++) {
    summariseShared(component);
    for (let i = 0; i < steps; i++) if (!any(isPresent(get(gaps, i)))) sumsPlainly = false;
    const prior = priorOf(component);
    set(levels, component, all(prior - largestPrior) - summaryLog());
    if (any(isNotANumber(highest())) || (prior !== -Infinity && any(not(isModerate(all(prior))))))
      invalidComponent = true;
  }
  selectSummary(0);
}

/** Σ gap × share for four components at a time, with no care for absent parts or long sums. */
function sumGapsPlainly(): void {
  const stride = rowsBytes();
  const count = steps;
  const ofRow = shares;
  for (let component = 0, to = terms, from = gaps; component < sharedRows; component += 4, from += 4 * stride) {
    let first = all(0);
    let second = all(0);
    let third = all(0);
    let fourth = all(0);
    for (let i = 0; i < count; i++) {
      const share = get(ofRow, i);
      first += share * get(from, i);
      second += share * get(from + stride, i);
      third += share * get(from + 2 * stride, i);
      fourth += share * get(from + 3 * stride, i);
    }
    set(to, component, first);
    set(to, component + 1, second);
    set(to, component + 2, third);
    set(to, component + 3, fourth);
  }
}

function sumGapsWithCare(): void {
  for (let component = 0; component < sharedRows; component++) {
    set(terms, component, meanGap(shares, gaps + component * rowsBytes()));
  }
}

/** log Σ exp(term − largest). What each addition rounds away is kept, as there may be many. */
function logOfSum(largest: Lanes): Lanes {
  const count = sharedRows;
  const from = terms;
  let sum = all(0);
  let lost = all(0);
  for (let component = 0; component < count; component++) {
    const term = exp(get(from, component) - largest);
    const next = sum + term;
    lost += sum - next + term;
    sum = next;
  }
  return log(sum + lost);
}

export function mixture(rows: i32): void {
  for (beginBlock(rows); nextGroup();) {
    const invalid = either(readShares(shares), maskOf(invalidComponent));
    let largest = all(-Infinity);
    let best = all(0);
    let index = all(0);
    if (sumsPlainly) sumGapsPlainly();
    else sumGapsWithCare();
    for (let component = 0, count = sharedRows, from = levels, to = terms; component < count; component++) {
      const term = get(from, component) - get(to, component);
      set(to, component, term);
      // Indices rise, so the larger is the later.
      best = max(best, keep(term > largest, index));
      largest = max(largest, term);
      index += all(1);
    }
    if (has(Port.logMixture)) {
      const logSum = keep(largest > all(-Infinity), logOfSum(largest));
      writeValue(Port.logMixture, all(largestPrior) + (largest + logSum), invalid);
    }
    // An array of indices turns −1 into its mark for an invalid row.
    if (has(Port.bestComponent)) writeValue(Port.bestComponent, select(invalid, all(-1), best), maskOf(false));
  }
}
