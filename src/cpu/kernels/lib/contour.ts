// A quadrature rule for Z = ∮ exp(z) / Π (z − eta) dz / 2πj. One set of terms gives log Z and every mean.
import { all, any, exponentOf, FLOAT32, get, keep, mantissaOf, min, set, twoTo } from '../lanes.js';
import { logScaled } from './elementary.js';
import { productOverLanes, sumOverLanes } from './group.js';
import { LANES_BYTES } from './memory.js';
import { carriesOctaves, FIRST_NODE, lastNode, NODE_BYTES, Node } from './nodes.js';
import { placeFloat32Nodes, prepareFloat32Rule } from './place-float32.js';
import { placeFloat64Nodes, prepareFloat64Rules } from './place-float64.js';
import { multiplyParts, prepareProduct } from './product.js';
import { steps } from './rows.js';
import { prepareSaddle, weights } from './saddle.js';
import { setResidueOfTerm, sumOverNodes } from './terms.js';

/** Two weights of 2⁻¹⁰⁰ can be multiplied if one is first raised by so many octaves. */
const PAIR_OCTAVES: f64 = 104;
const PAIR_SCALE: f64 = 2.028240960365167e31;

/** How far right of its top logit the contour passes, for the group last solved. */
export let shift: Lanes = all(0);
/** Σ Re c */
export let integral: Lanes = all(1);

export function prepareSolver(secondOrder: boolean): void {
  prepareSaddle();
  prepareProduct();
  if (FLOAT32) prepareFloat32Rule(secondOrder);
  else prepareFloat64Rules();
}

/** Sets the weights, and the nodes' terms. */
export function solve(gaps: i32): void {
  shift = FLOAT32 ? placeFloat32Nodes(gaps) : placeFloat64Nodes(gaps);
  multiplyParts(gaps, shift);
  const inBlocks = carriesOctaves;
  const one = all(1);
  let sum = all(0);
  // From the smallest term to the largest.
  for (let node = lastNode; node >= FIRST_NODE; node -= NODE_BYTES) {
    const productRe = get(node, Node.productRe);
    const productIm = get(node, Node.productIm);
    const numeratorRe = get(node, Node.numeratorRe);
    const numeratorIm = get(node, Node.numeratorIm);
    let scale = one / (productRe * productRe + productIm * productIm);
    if (inBlocks) scale *= twoTo(get(node, Node.octaves) - get(node, Node.exponent));
    const re = (numeratorRe * productRe + numeratorIm * productIm) * scale;
    const im = (numeratorIm * productRe - numeratorRe * productIm) * scale;
    set(node, Node.termRe, re);
    set(node, Node.termIm, im);
    setResidueOfTerm(node, re, im);
    sum += re;
  }
  integral = sum;
}

/** The product of two weights, with 1 for an absent part, raised by PAIR_OCTAVES. */
function raisedPair(first: Lanes, second: Lanes): Lanes {
  const zero = all(0);
  return (first + keep(first === zero, all(1))) * all(PAIR_SCALE) * (second + keep(second === zero, all(1)));
}

/** log Z − top = shift + log(integral × Π w), for the group last solved. */
export function logAboveTop(): Lanes {
  const one = all(1);
  let mantissa = one;
  let octaves = all(0);
  for (let left = steps, quad = weights; left > 0; left -= 4, quad += 4 * LANES_BYTES) {
    const w0 = get(quad, 0);
    const w1 = left > 1 ? get(quad, 1) : one;
    const w2 = left > 2 ? get(quad, 2) : one;
    const w3 = left > 3 ? get(quad, 3) : one;
    let product = w0 * w1 * (w2 * w3);
    // Only absent parts and huge gaps need more care, which leaves the other lanes' digits as they are.
    if (any(product < all(1e-30))) {
      product = mantissaOf(raisedPair(w0, w1)) * mantissaOf(raisedPair(w2, w3));
      octaves += exponentOf(raisedPair(w0, w1)) + exponentOf(raisedPair(w2, w3)) - all(2 * PAIR_OCTAVES);
    }
    octaves += exponentOf(mantissa * product);
    mantissa = mantissaOf(mantissa * product);
  }
  return shift + logScaled(integral * productOverLanes(mantissa), sumOverLanes(octaves));
}

/** w Σ Re(c g) / Σ Re c, for the group last solved. It must come before any second moments. */
export function findMeans(means: i32): void {
  const count = steps;
  const from = weights;
  const scale = all(1) / integral;
  const one = all(1);
  sumOverNodes(from, 0, count, means);
  for (let i = 0; i < count; i++) set(means, i, min(get(from, i) * (get(means, i) * scale), one));
}
