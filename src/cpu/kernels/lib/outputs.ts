// Writes the outputs that were asked for, from the current summary and the group's rows of x and vector.
import { all, either, get, keep, maskOf, set, sqrt } from '../lanes.js';
import { Port } from '../ports.js';
import { meanGap, readShares, readVector } from './composition.js';
import { isNotANumber } from './elementary.js';
import { isPresent, topLogit } from './gaps.js';
import { laneBytesOf, row, slot, writeValue } from './group.js';
import { addressOf, has, inLogits, needsSecondOrder } from './job.js';
import { findProducts, findVariances, prepareMoments, writeCovariances } from './moments.js';
import { allocateRows, steps, sumOf, writeRows } from './rows.js';
import { gaps, given, highest, means, restoreTerms, summaryLog } from './summary.js';

let shares: i32 = 0;
let vector: i32 = 0;
let centred: i32 = 0;
/** An output's values on their way out. */
let entries: i32 = 0;

export function prepareOutputs(): void {
  entries = allocateRows(1);
  if (has(Port.x)) shares = allocateRows(1);
  if (has(Port.vector)) vector = allocateRows(1);
  if (has(Port.covarianceProduct)) centred = allocateRows(1);
  if (needsSecondOrder) prepareMoments();
}

/** Reads x and vector, and says which rows they make invalid. */
export function readObservations(): Mask {
  const invalid = has(Port.x) ? readShares(shares) : maskOf(false);
  return has(Port.vector) ? either(invalid, readVector(vector)) : invalid;
}

export function logLikelihood(): Lanes {
  return -meanGap(shares, gaps) - summaryLog();
}

/** Writes a gradient with respect to the parameters as given. */
function writeGradient(port: Port, byLogits: i32, invalid: Mask): void {
  for (let i = 0, count = inLogits ? 0 : steps; i < count; i++) {
    set(entries, i, keep(get(given, i) > all(0), get(byLogits, i) / get(given, i)));
  }
  writeRows(port, inLogits ? byLogits : entries, invalid);
}

/** Where parts tie on top, the density is flat on their face, and this is its centre. */
function writeMode(invalid: Mask): void {
  for (let i = 0; i < steps; i++) set(entries, i, keep(get(gaps, i) === all(0), all(1)));
  const share = all(1) / sumOf(entries);
  for (let i = 0; i < steps; i++) set(entries, i, get(entries, i) * share);
  writeRows(Port.mode, entries, invalid);
}

function writeSecondMoments(invalid: Mask): void {
  restoreTerms();
  if (has(Port.variance) || has(Port.standardDeviation) || has(Port.covariance)) findVariances(gaps, entries);
  if (has(Port.variance)) writeRows(Port.variance, entries, invalid);
  if (has(Port.covariance)) {
    writeCovariances(addressOf(Port.covariance, row, slot), laneBytesOf(Port.covariance), entries, invalid);
  }
  if (has(Port.standardDeviation)) {
    for (let i = 0; i < steps; i++) set(entries, i, sqrt(get(entries, i)));
    writeRows(Port.standardDeviation, entries, invalid);
  }
  if (has(Port.covarianceProduct)) {
    findProducts(gaps, vector, centred, entries);
    writeRows(Port.covarianceProduct, entries, invalid);
  }
}

export function writeOutputs(invalidObservations: Mask): void {
  const invalid = either(invalidObservations, isNotANumber(highest()));
  if (has(Port.logNormalizer)) writeValue(Port.logNormalizer, topLogit(highest(), inLogits) + summaryLog(), invalid);
  if (has(Port.logLikelihood)) writeValue(Port.logLikelihood, logLikelihood(), invalid);
  if (has(Port.entropy)) writeValue(Port.entropy, meanGap(means, gaps) + summaryLog(), invalid);
  if (has(Port.mean)) writeRows(Port.mean, means, invalid);
  if (has(Port.logNormalizerGradient)) writeGradient(Port.logNormalizerGradient, means, invalid);
  if (has(Port.logLikelihoodGradient)) {
    for (let i = 0, count = steps; i < count; i++) {
      set(entries, i, keep(isPresent(get(gaps, i)), get(shares, i) - get(means, i)));
    }
    writeGradient(Port.logLikelihoodGradient, entries, invalid);
  }
  if (has(Port.mode)) writeMode(invalid);
  if (needsSecondOrder) writeSecondMoments(invalid);
}
