// Sums over the nodes of Re(r / (w + v)), for a part's weight w, the node's pole v and a residue r. With r = c v,
// that is Re(c g) with g = 1 / (1 + w u), from which every moment follows.
import { all, get, set } from '../lanes.js';
import { FIRST_NODE, lastNode, NODE_BYTES, Node } from './nodes.js';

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

/** Writes the sum for each weight from step `first` up to `end`, two steps at a time. */
export function sumOverNodes(weights: i32, first: i32, end: i32, sums: i32): void {
  for (let i = first & ~1, last = lastNode; i < end; i += 2) {
    const w = get(weights, i);
    const nextW = get(weights, i + 1);
    let sum = all(0);
    let nextSum = all(0);
    for (let a = FIRST_NODE; a <= last; a += 2 * NODE_BYTES) {
      const b = a + NODE_BYTES;
      const poleA = get(a, Node.poleRe);
      const leastA = get(a, Node.poleImSquared);
      const slopeA = get(a, Node.slope);
      const offsetA = get(a, Node.offset);
      const poleB = get(b, Node.poleRe);
      const leastB = get(b, Node.poleImSquared);
      const slopeB = get(b, Node.slope);
      const offsetB = get(b, Node.offset);
      let yA = w + poleA;
      let yB = w + poleB;
      sum += addFractions(slopeA * yA + offsetA, yA * yA + leastA, slopeB * yB + offsetB, yB * yB + leastB);
      yA = nextW + poleA;
      yB = nextW + poleB;
      nextSum += addFractions(slopeA * yA + offsetA, yA * yA + leastA, slopeB * yB + offsetB, yB * yB + leastB);
    }
    set(sums, i, sum);
    set(sums, i + 1, i + 1 < end ? nextSum : all(0));
  }
}
