// The nodes of the contour, at top + shift + u, with a record for each.
import { all, get, set, twoTo } from '../lanes.js';
import { mantissaOfExp, octavesOfExp } from './elementary.js';
import { LANES_BYTES, NODE_TABLE } from './memory.js';

/** What a node's record holds. */
export enum Node {
  // u
  re,
  im,
  // v = 1 / u. A part's factor 1 + w u vanishes at w = −v.
  poleRe,
  poleIm,
  poleImSquared,
  // The rule's weight times exp(u), over 2^octaves.
  numeratorRe,
  numeratorIm,
  octaves,
  // Π (1 + w u), over 2^exponent.
  productRe,
  productIm,
  exponent,
  // The product of the latest factors, less 1.
  excessRe,
  excessIm,
  // c, the numerator over the product.
  termRe,
  termIm,
  // See terms.ts and moments.ts.
  slope,
  offset,
  crossRe,
  crossIm,
  // A float32 rule's constants.
  ruleRe,
  ruleSkewedRe,
  weightRe,
  weightSkewedRe,
  weightIm,
  weightSkewedIm,

  FIELDS,
}

export const NODE_BYTES: i32 = Node.FIELDS * LANES_BYTES;
export const FIRST_NODE: i32 = NODE_TABLE;
export let lastNode: i32 = 0;
export let nodeCount: i32 = 0;

/** Over many parts, the product and exp(u) both leave the range, though their quotient does not. */
export let carriesOctaves = false;

export function prepareNodes(longProduct: boolean): void {
  carriesOctaves = longProduct;
}

export function setNodeCount(count: i32): void {
  lastNode = FIRST_NODE + (count - 1) * NODE_BYTES;
  nodeCount = count;
}

export function placeNode(node: i32, re: Lanes, im: Lanes): void {
  const inverseNorm = all(1) / (re * re + im * im);
  const poleIm = -im * inverseNorm;
  set(node, Node.re, re);
  set(node, Node.im, im);
  set(node, Node.poleRe, re * inverseNorm);
  set(node, Node.poleIm, poleIm);
  set(node, Node.poleImSquared, poleIm * poleIm);
}

/** Sets a node's numerator to this complex number times exp(Re u). */
export function setNumerator(node: i32, re: Lanes, im: Lanes): void {
  const octaves = octavesOfExp(get(node, Node.re));
  let size = mantissaOfExp(get(node, Node.re));
  if (carriesOctaves) set(node, Node.octaves, octaves);
  else size *= twoTo(octaves);
  set(node, Node.numeratorRe, re * size);
  set(node, Node.numeratorIm, im * size);
}
