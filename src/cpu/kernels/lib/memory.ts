// The layout of memory: AssemblyScript's own data, a few tables at fixed addresses, and then the arrays of one job.
import { FLOAT32, growMemory, LANES, REAL_BYTES } from '../lanes.js';

export const LANES_BYTES: i32 = LANES * REAL_BYTES;

export const PORT_TABLE: i32 = 0x8000;
export const DRAW_TABLE: i32 = 0x8400;
export const TILE: i32 = 0x8600;
export const NODE_TABLE: i32 = 0x8800;
export const NODE_CACHE: i32 = 0xc000;
/** A prime. */
export const CACHE_ENTRIES: i32 = 251;
/** Its keys, and eight numbers for each of up to 19 nodes. Only float64 has a cache. */
export const CACHE_ENTRY_BYTES: i32 = FLOAT32 ? 0 : 1280;
const FIRST_FREE: i32 = NODE_CACHE + CACHE_ENTRIES * CACHE_ENTRY_BYTES;

let free: i32 = FIRST_FREE;

export function freeAll(): void {
  free = FIRST_FREE;
  growMemory(free);
}

/** The bytes are not cleared. A vector may reach past their end. */
export function allocate(bytes: i32): i32 {
  const address = free;
  free += (bytes + 31) & ~15;
  growMemory(free);
  return address;
}
