// The program for the continuous Bernoulli, which has one value a row.
import {
  abs,
  all,
  both,
  either,
  get,
  keep,
  LANES,
  loadReal,
  max,
  not,
  REAL_BYTES,
  select,
  storeReal,
} from './lanes.js';
import {
  cdfAt,
  decayAt,
  divergenceAt,
  isFraction,
  logAboveTopAt,
  logitOf,
  lowerMeanAt,
  quantileAt,
  varianceAt,
} from './lib/bernoulli.js';
import { isFiniteNumber, isNotANumber } from './lib/elementary.js';
import { beginBlock, nextGroup, readValue, writeValue } from './lib/group.js';
import { addressOf, has, inLogits, qInLogits } from './lib/job.js';
import { allocate, LANES_BYTES } from './lib/memory.js';
import { nextUniform, parameterRowOf, seedGroup } from './lib/random.js';
import { Port } from './ports.js';

export { rowsInGroup } from './lib/group.js';
export { beginJob, bind, setLimits, setMoments } from './lib/job.js';
export { allocate } from './lib/memory.js';
export { setDraws } from './lib/random.js';

/** The lanes' parameters side by side. */
let staged: i32 = 0;

export function prepareBernoulli(): void {
  staged = allocate(LANES_BYTES);
}

function readOrHalf(port: Port): Lanes {
  return has(port) ? readValue(port) : all(0.5);
}

function evaluateGroup(): void {
  const given = readValue(Port.parameters);
  const a = logitOf(given, inLogits);
  const b = has(Port.q) ? logitOf(readValue(Port.q), qInLogits) : a;
  const x = readOrHalf(Port.x);
  const u = readOrHalf(Port.u);
  const invalid = either(either(isNotANumber(a), isNotANumber(b)), not(both(isFraction(x), isFraction(u))));
  const gap = abs(a);
  const decay = decayAt(gap);
  const rising = a > all(0);
  const lowerShare = select(rising, all(1) - x, x);
  const logAboveTop = has(Port.logLikelihood) || has(Port.entropy) ? logAboveTopAt(gap, decay) : all(0);
  const needsMean = has(Port.logLikelihoodGradient) || has(Port.mean) || has(Port.entropy);
  const lower = needsMean ? lowerMeanAt(gap, decay) : all(0);
  // Each maximum drops the NaN that is 0 × ∞.
  if (has(Port.logLikelihood))
    writeValue(Port.logLikelihood, all(0) - max(all(0), gap * lowerShare) - logAboveTop, invalid);
  if (has(Port.entropy)) writeValue(Port.entropy, logAboveTop + max(all(0), gap * lower), invalid);
  if (has(Port.logLikelihoodGradient)) {
    const byLogit = select(rising, lower - lowerShare, lowerShare - lower);
    const gradient = inLogits ? byLogit : byLogit / given / (all(1) - given);
    writeValue(Port.logLikelihoodGradient, keep(isFiniteNumber(a), gradient), invalid);
  }
  if (has(Port.mean)) writeValue(Port.mean, select(rising, all(1) - lower, lower), invalid);
  if (has(Port.variance)) writeValue(Port.variance, varianceAt(gap, decay), invalid);
  if (has(Port.cdf)) writeValue(Port.cdf, cdfAt(a, decay, x), invalid);
  if (has(Port.quantile)) writeValue(Port.quantile, quantileAt(a, decay, u), invalid);
  if (has(Port.klDivergence)) writeValue(Port.klDivergence, divergenceAt(a, decay, b), invalid);
}

export function bernoulli(rows: i32): void {
  for (beginBlock(rows); nextGroup();) evaluateGroup();
}

/** Draws by the quantile function. */
export function bernoulliSample(rows: i32): void {
  for (beginBlock(rows); nextGroup();) {
    seedGroup();
    for (let lane = 0; lane < LANES; lane++) {
      storeReal(staged + lane * REAL_BYTES, loadReal(addressOf(Port.parameters, parameterRowOf(lane), 0)));
    }
    const a = logitOf(get(staged, 0), inLogits);
    writeValue(Port.sample, quantileAt(a, decayAt(abs(a)), nextUniform()), isNotANumber(a));
  }
}
