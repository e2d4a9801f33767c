// What the outputs need of a group's parameters. Shared parameter rows are solved once, and each keeps a summary.
import { gather, get, set } from '../lanes.js';
import { Port } from '../ports.js';
import { findMeans, logAboveTop, prepareSolver, solve } from './contour.js';
import { absentIn, measureGaps } from './gaps.js';
import { addressOf, has, inLogits, needsMeans, needsSecondOrder } from './job.js';
import { allocate, LANES_BYTES } from './memory.js';
import { allocateGaps, allocateRows, readRowsAt, rowsBytes } from './rows.js';

let needsLog = false;

// The arrays of the current summary.
export let given: i32 = 0;
export let gaps: i32 = 0;
export let means: i32 = 0;
let scalars: i32 = 0;

let current: i32 = 0;
/** The summary whose terms the nodes hold. */
let solved: i32 = 0;
// How far apart the summaries' arrays are: 0 for those that no output reads, which they then share.
let givenBytes: i32 = 0;
let meansBytes: i32 = 0;

export function prepareSummaries(count: i32): void {
  const needsGradient = has(Port.logNormalizerGradient) || has(Port.logLikelihoodGradient);
  const mixes = has(Port.logMixture) || has(Port.bestComponent);
  needsLog = mixes || has(Port.logNormalizer) || has(Port.logLikelihood) || has(Port.entropy);
  prepareSolver(needsSecondOrder);
  givenBytes = needsGradient && !inLogits ? rowsBytes() : 0;
  meansBytes = needsMeans ? rowsBytes() : 0;
  given = allocateRows(givenBytes ? count : 1);
  gaps = allocateGaps(count);
  means = allocateRows(meansBytes ? count : 0);
  scalars = allocate(2 * count * LANES_BYTES);
  current = 0;
}

export function selectSummary(index: i32): void {
  const move = index - current;
  given += move * givenBytes;
  gaps += move * rowsBytes();
  means += move * meansBytes;
  scalars += move * 2 * LANES_BYTES;
  current = index;
}

/** Fills the current summary from its given parameters. */
export function summarise(): void {
  set(scalars, 0, measureGaps(given, gaps, inLogits));
  if (needsLog || needsMeans || needsSecondOrder) solve(gaps);
  if (needsLog) set(scalars, 1, logAboveTop());
  if (needsMeans) findMeans(means);
  solved = current;
}

/** Gives back what was taken from the logits before they were rounded. */
export function raiseTop(taken: Lanes): void {
  set(scalars, 0, highest() + taken);
}

/** Selects and fills the summary of a shared row, which all lanes then have. */
export function summariseShared(index: i32): void {
  selectSummary(index);
  readRowsAt(addressOf(Port.parameters, 0, index), 0, given, absentIn(inLogits));
  summarise();
  if (has(Port.tops)) raiseTop(gather(addressOf(Port.tops, 0, index), 0));
}

/** The highest parameter, or NaN if the row is invalid. */
export function highest(): Lanes {
  return get(scalars, 0);
}

/** log Z − top, which keeps its precision under any offset of the logits. */
export function summaryLog(): Lanes {
  return get(scalars, 1);
}

/** Second moments need the terms themselves, which a summary does not keep. */
export function restoreTerms(): void {
  if (solved !== current) solve(gaps);
  solved = current;
}
