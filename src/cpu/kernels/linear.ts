// Each row's logits are its predictors times a matrix of coefficients.
import { all, any, both, either, gather, get, maskOf, not, REAL_BYTES, select, set } from './lanes.js';
import { anyOverLanes, beginBlock, laneBytesOf, nextGroup, row } from './lib/group.js';
import { addressOf, isModerate, parts } from './lib/job.js';
import { allocate, LANES_BYTES } from './lib/memory.js';
import { prepareOutputs, readObservations, writeOutputs } from './lib/outputs.js';
import { allocateRows, partNumbers, prepareRows, readRowsAt, rowsBytes, steps } from './lib/rows.js';
import { given, prepareSummaries, summarise } from './lib/summary.js';
import { Port } from './ports.js';

let terms: i32 = 0;
/** An array of rows for each term. */
let coefficients: i32 = 0;
let validCoefficients = true;
let predictors: i32 = 0;

/** So that no two logits are too far apart. */
function isFactor(value: Lanes): Mask {
  return isModerate(value + value);
}

export function prepareLinear(termCount: i32): void {
  prepareRows();
  prepareSummaries(1);
  prepareOutputs();
  terms = termCount;
  coefficients = allocateRows(terms);
  predictors = allocate(terms * LANES_BYTES);
  let valid = maskOf(true);
  for (let term = 0; term < terms; term++) {
    const ofTerm = coefficients + term * rowsBytes();
    readRowsAt(addressOf(Port.coefficients, 0, 0) + term * parts * REAL_BYTES, 0, ofTerm, 0);
    for (let i = 0; i < steps; i++) valid = both(valid, isFactor(get(ofTerm, i)));
  }
  validCoefficients = !any(not(valid));
}

/** Says which rows are invalid. */
function formLogits(logits: i32): Mask {
  const termCount = terms;
  const termBytes = rowsBytes();
  const factors = predictors;
  const address = addressOf(Port.predictors, row, 0);
  const laneBytes = laneBytesOf(Port.predictors);
  let valid = maskOf(validCoefficients);
  for (let term = 0; term < termCount; term++) {
    const predictor = gather(address + term * REAL_BYTES, laneBytes);
    set(factors, term, predictor);
    valid = both(valid, isFactor(predictor));
  }
  for (let i = 0; i < steps; i += 4) {
    let first = all(0);
    let second = all(0);
    let third = all(0);
    let fourth = all(0);
    for (let term = 0, quad = coefficients + i * LANES_BYTES; term < termCount; term++, quad += termBytes) {
      const predictor = get(factors, term);
      first += predictor * get(quad, 0);
      second += predictor * get(quad, 1);
      third += predictor * get(quad, 2);
      fourth += predictor * get(quad, 3);
    }
    set(logits, i, first);
    set(logits, i + 1, second);
    set(logits, i + 2, third);
    set(logits, i + 3, fourth);
    valid = both(valid, both(both(isFactor(first), isFactor(second)), both(isFactor(third), isFactor(fourth))));
  }
  const last = steps - 1;
  set(logits, last, select(get(partNumbers, last) < all(parts), get(logits, last), all(-Infinity)));
  return anyOverLanes(not(valid));
}

export function linear(rows: i32): void {
  for (beginBlock(rows); nextGroup();) {
    const invalid = formLogits(given);
    summarise();
    writeOutputs(either(invalid, readObservations()));
  }
}
