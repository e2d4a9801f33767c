// Each row of x against every shared row of parameters, with the pairs' terms reduced to one result.
import { all, any, either, get, keep, loadFloat64, maskOf, max, not, select, set } from './lanes.js';
import { meanGap, readShares } from './lib/composition.js';
import { exp, isNotANumber, log } from './lib/elementary.js';
import { beginBlock, nextGroup, writeValue } from './lib/group.js';
import { addressOf, has, isModerate, sharedRows } from './lib/job.js';
import { allocate, LANES_BYTES } from './lib/memory.js';
import { allocateRows, prepareRows, rowsBytes } from './lib/rows.js';
import { gaps, highest, prepareSummaries, selectSummary, summariseShared, summaryLog } from './lib/summary.js';
import { Port } from './ports.js';

let shares: i32 = 0;
/** For each component: its prior, less the largest prior, less log Z − top. */
let levels: i32 = 0;
let terms: i32 = 0;
let largestPrior: f64 = 0;
let invalidComponent = false;

function priorOf(component: i32): f64 {
  return has(Port.logPrior) ? loadFloat64(addressOf(Port.logPrior, 0, component)) : 0;
}

export function prepareMixture(): void {
  prepareRows();
  prepareSummaries(sharedRows);
  shares = allocateRows(1);
  levels = allocate(sharedRows * LANES_BYTES);
  terms = allocate(sharedRows * LANES_BYTES);
  // A common offset of the priors would round their differences away.
  largestPrior = -1e30;
  for (let component = 0; component < sharedRows; component++)
    largestPrior = Math.max(largestPrior, priorOf(component));
  invalidComponent = false;
  for (let component = 0; component < sharedRows; component++) {
    summariseShared(component);
    const prior = priorOf(component);
    set(levels, component, all(prior - largestPrior) - summaryLog());
    if (any(isNotANumber(highest())) || (prior !== -Infinity && any(not(isModerate(all(prior))))))
      invalidComponent = true;
  }
  selectSummary(0);
}

/** log Σ exp(term − largest). What each addition rounds away is kept, as there may be many. */
function logOfSum(largest: Lanes): Lanes {
  let sum = all(0);
  let lost = all(0);
  for (let component = 0, count = sharedRows, from = terms; component < count; component++) {
    const term = exp(get(from, component) - largest);
    const next = sum + term;
    lost += select(sum > term, sum - next + term, term - next + sum);
    sum = next;
  }
  return log(sum + lost);
}

export function mixture(rows: i32): void {
  for (beginBlock(rows); nextGroup(); ) {
    const invalid = either(readShares(shares), maskOf(invalidComponent));
    let largest = all(-Infinity);
    let best = all(0);
    for (let component = 0, count = sharedRows, stride = rowsBytes(); component < count; component++) {
      const term = get(levels, component) - meanGap(shares, gaps + component * stride);
      set(terms, component, term);
      best = select(term > largest, all(component), best);
      largest = max(largest, term);
    }
    if (has(Port.logMixture)) {
      const logSum = keep(largest > all(-Infinity), logOfSum(largest));
      writeValue(Port.logMixture, all(largestPrior) + (largest + logSum), invalid);
    }
    // An array of indices turns −1 into its mark for an invalid row.
    if (has(Port.bestComponent)) writeValue(Port.bestComponent, select(invalid, all(-1), best), maskOf(false));
  }
}
