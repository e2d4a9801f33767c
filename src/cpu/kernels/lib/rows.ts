// Arrays that hold a group's rows. Each step of such an array has one part of each short row, or LANES neighbouring
// parts of a long one. Padding follows, up to a multiple of four steps.
import {
  all,
  gather,
  gatherTile,
  get,
  keep,
  LANES,
  laneNumbers,
  nanWhere,
  REAL_BYTES,
  scatter,
  scatterTile,
  select,
  set,
} from '../lanes.js';
import { isFiniteNumber } from './elementary.js';
import { beginBlock, laneBytesOf, lanesShareRow, row, slot, sumOverLanes } from './group.js';
import { addressOf, parts } from './job.js';
import { allocate, LANES_BYTES } from './memory.js';

export let steps: i32 = 0;
/** Which part each lane has at each step. */
export let partNumbers: i32 = 0;
/** Free for any function to use between its calls to others. */
export let scratch: i32 = 0;

export function prepareRows(): void {
  beginBlock(0);
  steps = lanesShareRow ? (parts + LANES - 1) >> (LANES >> 1) : parts;
  partNumbers = allocateRows(1);
  scratch = allocateRows(1);
  for (let i = 0; i < steps; i++) set(partNumbers, i, lanesShareRow ? all(i * LANES) + laneNumbers() : all(i));
}

export function paddedSteps(): i32 {
  return (steps + 3) & ~3;
}

export function rowsBytes(): i32 {
  return paddedSteps() * LANES_BYTES;
}

function allocatePadded(count: i32, padding: f64): i32 {
  const first = allocate(count * rowsBytes());
  for (let index = 0; index < count; index++) {
    for (let i = steps; i & 3; i++) set(first + index * rowsBytes(), i, all(padding));
  }
  return first;
}

/** So many arrays, `rowsBytes()` apart, padded with zeros. */
export function allocateRows(count: i32): i32 {
  return allocatePadded(count, 0);
}

/** The same, padded with the gaps of absent parts. */
export function allocateGaps(count: i32): i32 {
  return allocatePadded(count, Infinity);
}

/** `padding` goes to the lanes past the end of a long row. */
export function readRowsAt(address: i32, laneBytes: i32, array: i32, padding: f64): void {
  const count = steps;
  if (lanesShareRow) {
    for (let i = 0; i < count; i++) set(array, i, get(address, i));
    const last = count - 1;
    set(array, last, select(get(partNumbers, last) < all(parts), get(array, last), all(padding)));
    return;
  }
  let i = 0;
  for (; i + LANES <= count; i += LANES) gatherTile(address + i * REAL_BYTES, laneBytes, array, i);
  for (; i < count; i++) set(array, i, gather(address + i * REAL_BYTES, laneBytes));
}

export function readRows(port: i32, array: i32, padding: f64): void {
  readRowsAt(addressOf(port, row, 0), laneBytesOf(port), array, padding);
}

/** A long row may spill into what follows it, so rows must be written in the order of their addresses. */
export function writeRowsAt(address: i32, laneBytes: i32, array: i32, invalid: Mask): void {
  const count = steps;
  if (lanesShareRow) {
    for (let i = 0; i < count; i++) set(address, i, nanWhere(invalid, get(array, i)));
    return;
  }
  let i = 0;
  for (; i + LANES <= count; i += LANES) scatterTile(address + i * REAL_BYTES, laneBytes, array, i, invalid);
  for (; i < count; i++) scatter(address + i * REAL_BYTES, laneBytes, nanWhere(invalid, get(array, i)));
}

export function writeRows(port: i32, array: i32, invalid: Mask): void {
  writeRowsAt(addressOf(port, row, slot), laneBytesOf(port), array, invalid);
}

/** Each row's entry for the given part. */
export function entryAt(array: i32, part: Lanes): Lanes {
  let entry = all(0);
  for (let i = 0, count = steps; i < count; i++) entry += keep(get(partNumbers, i) === part, get(array, i));
  return sumOverLanes(entry);
}

/** Adds back what a sum's additions rounded away, which is NaN if the sum is infinite. */
export function finishSum(sum: Lanes, lost: Lanes): Lanes {
  return sumOverLanes(sum + keep(isFiniteNumber(sum), lost));
}

/** The end of a run of at most so many steps. */
export function endOfRun(first: i32, length: i32): i32 {
  return steps - first > length ? first + length : steps;
}

/** Each row's sum. What each addition rounds away is kept, as tied parts would all round the same way. */
export function sumOf(array: i32): Lanes {
  let sum = all(0);
  let lost = all(0);
  for (let i = 0, count = steps; i < count; i += 4) {
    const quad = array + i * LANES_BYTES;
    const term = get(quad, 0) + get(quad, 1) + (get(quad, 2) + get(quad, 3));
    const next = sum + term;
    lost += sum - next + term;
    sum = next;
  }
  return finishSum(sum, lost);
}
