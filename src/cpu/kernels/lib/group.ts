// A kernel works through a block of rows a group at a time. A group has one short row in each lane, or one long row
// whose parts are dealt out among the lanes. That depends on K alone, and no lane's result depends on another row,
// so a row gives the same bits wherever it falls.
import { any, gather, LANES, maskOf, max, min, nanWhere, scatter, swapNeighbours, swapPairs } from '../lanes.js';
import { addressOf, parts, rowBytesOf } from './job.js';

export const MAX_SHORT_PARTS: i32 = 256;

export let lanesShareRow = false;
export let blockRows: i32 = 0;
/** The group's first row. */
export let row: i32 = 0;
/** The slot being written, counted from the block's first. */
export let slot: i32 = 0;
/** 0 if all lanes have the same row, else 1. Lanes past the end of a block work on whatever is in memory. */
export let rowsPerLane: i32 = 0;

export function rowsInGroup(): i32 {
  return parts > MAX_SHORT_PARTS ? 1 : LANES;
}

export function beginBlock(rows: i32): void {
  lanesShareRow = rowsInGroup() < LANES;
  blockRows = rows;
  row = lanesShareRow ? -1 : -LANES;
  slot = 0;
}

/** Says whether there is another group. */
export function nextGroup(): boolean {
  row += lanesShareRow ? 1 : LANES;
  rowsPerLane = lanesShareRow || row === blockRows - 1 ? 0 : 1;
  return row < blockRows;
}

export function setSlot(index: i32): void {
  slot = index;
}

export function laneBytesOf(port: i32): i32 {
  return rowsPerLane * rowBytesOf(port);
}

/** For a port with one value a row. */
export function readValue(port: i32): Lanes {
  return gather(addressOf(port, row, 0), laneBytesOf(port));
}

export function writeValue(port: i32, value: Lanes, invalid: Mask): void {
  scatter(addressOf(port, row, slot), laneBytesOf(port), nanWhere(invalid, value));
}

// These finish a reduction over a row's parts, and leave its result in each of the row's lanes.

export function sumOverLanes(value: Lanes): Lanes {
  if (!lanesShareRow) return value;
  const pairs = value + swapNeighbours(value);
  return LANES > 2 ? pairs + swapPairs(pairs) : pairs;
}

export function productOverLanes(value: Lanes): Lanes {
  if (!lanesShareRow) return value;
  const pairs = value * swapNeighbours(value);
  return LANES > 2 ? pairs * swapPairs(pairs) : pairs;
}

export function maxOverLanes(value: Lanes): Lanes {
  if (!lanesShareRow) return value;
  const pairs = max(value, swapNeighbours(value));
  return LANES > 2 ? max(pairs, swapPairs(pairs)) : pairs;
}

export function minOverLanes(value: Lanes): Lanes {
  if (!lanesShareRow) return value;
  const pairs = min(value, swapNeighbours(value));
  return LANES > 2 ? min(pairs, swapPairs(pairs)) : pairs;
}

export function anyOverLanes(mask: Mask): Mask {
  return lanesShareRow ? maskOf(any(mask)) : mask;
}
