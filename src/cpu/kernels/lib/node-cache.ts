// Placing the float64 nodes costs as much as ten parts do, and most rows have the rounded width and skew of an earlier
// one. So each lane's nodes are kept, in a table with one entry for each hash of those. There are at most two lanes.
import { all, any, either, gather, get, LANES, loadReal, REAL_BYTES, scatter, set, toInteger } from '../lanes.js';
import { CACHE_ENTRIES, CACHE_ENTRY_BYTES, NODE_CACHE, TILE } from './memory.js';
import { FIRST_NODE, lastNode, NODE_BYTES, Node } from './nodes.js';

/** An entry starts with its width, skew and kind. */
const KEY_BYTES: i32 = 3 * REAL_BYTES;
/** The fields of a node that placing it sets. */
const PLACED_FIELDS: i32 = Node.octaves + 1;

/** The first lane's entry, and how far the last lane's is from it. */
let entry: i32 = 0;
let laneBytes: i32 = 0;

function entryOfLane(lane: i32): i32 {
  const hash = toInteger(loadReal(TILE + lane * REAL_BYTES)) & 0x7fffffff;
  return NODE_CACHE + (hash % CACHE_ENTRIES) * CACHE_ENTRY_BYTES;
}

function differs(index: i32, key: Lanes): Mask {
  return gather(entry + index * REAL_BYTES, laneBytes) !== key;
}

/** Places the nodes if they were kept, and says so. `kind` is positive, and stands for all else that they depend on. */
export function recallNodes(width: Lanes, skew: Lanes, kind: Lanes): boolean {
  set(TILE, 0, width * all(1024) + skew * all(16) + kind);
  entry = entryOfLane(0);
  laneBytes = entryOfLane(LANES - 1) - entry;
  if (any(either(differs(0, width), either(differs(1, skew), differs(2, kind))))) return false;
  for (let node = FIRST_NODE, at = entry + KEY_BYTES, apart = laneBytes; node <= lastNode; node += NODE_BYTES) {
    for (let field = 0; field < PLACED_FIELDS; field++, at += REAL_BYTES) set(node, field, gather(at, apart));
  }
  return true;
}

/** Keeps the nodes that `recallNodes` has just failed to find. */
export function keepNodes(width: Lanes, skew: Lanes, kind: Lanes): void {
  scatter(entry, laneBytes, width);
  scatter(entry + REAL_BYTES, laneBytes, skew);
  scatter(entry + 2 * REAL_BYTES, laneBytes, kind);
  for (let node = FIRST_NODE, at = entry + KEY_BYTES, apart = laneBytes; node <= lastNode; node += NODE_BYTES) {
    for (let field = 0; field < PLACED_FIELDS; field++, at += REAL_BYTES) scatter(at, apart, get(node, field));
  }
}
