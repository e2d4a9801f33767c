// Sums over the nodes of Re(r / (w + v)), for a part's weight w, the node's pole v and a residue r. With r = c v,
// that is Re(c g) with g = 1 / (1 + w u), from which every moment follows.
import { all, get, set } from '../lanes.js';
import { LANES_BYTES } from './memory.js';
import { FIRST_NODE, lastNode, NODE_BYTES, Node, nodeCount } from './nodes.js';

/** With y = w + Re v, the node's summand is (slope y + offset) / (y² + (Im v)²). */
export function setResidue(node: i32, re: Lanes, im: Lanes): void {
  set(node, Node.slope, re);
  set(node, Node.offset, im * get(node, Node.poleIm));
}

/** Makes the summand Re(c g). */
export function setResidueOfTerm(node: i32, re: Lanes, im: Lanes): void {
  const poleRe = get(node, Node.poleRe);
  const poleIm = get(node, Node.poleIm);
  setResidue(node, re * poleRe - im * poleIm, re * poleIm + im * poleRe);
}

/** Two fractions, added with one division. */
function addFractions(upper: Lanes, lower: Lanes, otherUpper: Lanes, otherLower: Lanes): Lanes {
  return (upper * otherLower + otherUpper * lower) / (lower * otherLower);
}

function addTwoNodes(a: i32, b: i32, weights: i32, sums: i32, bytes: i32): void {
  const poleA = get(a, Node.poleRe);
  const leastA = get(a, Node.poleImSquared);
  const slopeA = get(a, Node.slope);
  const offsetA = get(a, Node.offset);
  const poleB = get(b, Node.poleRe);
  const leastB = get(b, Node.poleImSquared);
  const slopeB = get(b, Node.slope);
  const offsetB = get(b, Node.offset);
  for (let at = 0; at < bytes; at += LANES_BYTES) {
    const yA = get(weights + at, 0) + poleA;
    const yB = get(weights + at, 0) + poleB;
    const pair = addFractions(slopeA * yA + offsetA, yA * yA + leastA, slopeB * yB + offsetB, yB * yB + leastB);
    set(sums + at, 0, get(sums + at, 0) + pair);
  }
}

function startFromNode(node: i32, weights: i32, sums: i32, bytes: i32): void {
  const pole = get(node, Node.poleRe);
  const least = get(node, Node.poleImSquared);
  const slope = get(node, Node.slope);
  const offset = get(node, Node.offset);
  for (let at = 0; at < bytes; at += LANES_BYTES) {
    const y = get(weights + at, 0) + pole;
    set(sums + at, 0, (slope * y + offset) / (y * y + least));
  }
}

/** Writes the sum for each weight from step `first` up to `end`. The two arrays must differ. */
export function sumOverNodes(weights: i32, first: i32, end: i32, sums: i32): void {
  const skipped = first * LANES_BYTES;
  const bytes = end * LANES_BYTES - skipped;
  // The nodes go in pairs, after the last one if their number is odd.
  if (nodeCount & 1) startFromNode(lastNode, weights + skipped, sums + skipped, bytes);
  else for (let i = first; i < end; i++) set(sums, i, all(0));
  for (let node = FIRST_NODE; node < lastNode; node += 2 * NODE_BYTES) {
    addTwoNodes(node, node + NODE_BYTES, weights + skipped, sums + skipped, bytes);
  }
}
