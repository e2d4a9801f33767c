// The product Π (1 + w u) over the parts, at every node u.
import {
  abs,
  all,
  either,
  exponentOf,
  FLOAT32,
  get,
  keep,
  LANES,
  laneNumbers,
  maskOf,
  set,
  swapNeighbours,
  swapPairs,
  twoTo,
} from '../lanes.js';
import { lanesShareRow, MAX_SHORT_PARTS } from './group.js';
import { parts } from './job.js';
import { LANES_BYTES } from './memory.js';
import { carriesOctaves, FIRST_NODE, lastNode, NODE_BYTES, Node, prepareNodes } from './nodes.js';
import { allocateRows, endOfRun, steps } from './rows.js';
import { weigh, weights } from './saddle.js';

/** A product over more parts could leave the range, or in float32 lose too many digits. It is taken in blocks. */
const MAX_PLAIN_PARTS: i32 = FLOAT32 ? 128 : MAX_SHORT_PARTS;
const BLOCK_STEPS: i32 = FLOAT32 ? 32 : 128;

/** For each four steps, the coefficients of u, u², u³ and u⁴ in the product of their factors. */
let coefficients: i32 = 0;

export function prepareProduct(): void {
  coefficients = allocateRows(1);
  prepareNodes(parts > MAX_PLAIN_PARTS);
}

/** Sets the weights of these steps, with the shift and the gaps times the dither, and the coefficients that follow. */
function weighQuads(gaps: i32, shift: Lanes, dither: Lanes, first: i32, end: i32): void {
  const one = all(1);
  const base = shift * dither;
  for (
    let at = first * LANES_BYTES, quads = coefficients, kept = weights;
    at < end * LANES_BYTES;
    at += 4 * LANES_BYTES
  ) {
    const w0 = one / (base + get(gaps + at, 0) * dither);
    const w1 = one / (base + get(gaps + at, 1) * dither);
    const w2 = one / (base + get(gaps + at, 2) * dither);
    const w3 = one / (base + get(gaps + at, 3) * dither);
    set(kept + at, 0, w0);
    set(kept + at, 1, w1);
    set(kept + at, 2, w2);
    set(kept + at, 3, w3);
    const to = quads + at;
    set(to, 0, w0 + w1 + (w2 + w3));
    set(to, 1, (w0 + w1) * (w2 + w3) + (w0 * w1 + w2 * w3));
    set(to, 2, (w0 + w1) * (w2 * w3) + (w2 + w3) * (w0 * w1));
    set(to, 3, w0 * w1 * (w2 * w3));
  }
}

/** Multiplies these steps' factors, at u × dither, into each node's product, or for a block in float32 into its excess. */
function multiplyQuads(first: i32, end: i32, dither: Lanes): void {
  const firstQuad = coefficients + first * LANES_BYTES;
  const endQuad = coefficients + end * LANES_BYTES;
  // A product that starts from 1 need not be multiplied by it.
  const plainStart = carriesOctaves ? 0 : firstQuad;
  const inExcess = FLOAT32 && carriesOctaves;
  const field = inExcess ? Node.excessRe : Node.productRe;
  const one = all(1);
  for (let node = FIRST_NODE, last = lastNode; node <= last; node += NODE_BYTES) {
    const uRe = FLOAT32 ? get(node, Node.re) * dither : get(node, Node.re);
    const uIm = FLOAT32 ? get(node, Node.im) * dither : get(node, Node.im);
    const twiceReal = uRe + uRe;
    const norm = uRe * uRe + uIm * uIm;
    let re = carriesOctaves ? get(node, field) : one;
    let im = carriesOctaves ? get(node, field + 1) : all(0);
    for (let quad = firstQuad; quad < endQuad; quad += 4 * LANES_BYTES) {
      // Reducing by u² = 2 Re(u) u − |u|² keeps the arithmetic real.
      const fourth = get(quad, 3);
      const third = get(quad, 2) + twiceReal * fourth;
      const second = get(quad, 1) - norm * fourth + twiceReal * third;
      const linear = get(quad, 0) - norm * third + twiceReal * second;
      // The four factors' product is 1 + more.
      const moreRe = linear * uRe - norm * second;
      const moreIm = linear * uIm;
      if (quad === plainStart) {
        re = one + moreRe;
        im = moreIm;
        continue;
      }
      // Tied parts would all round 1 + more the same way, which float32 cannot afford.
      const nextRe = FLOAT32 ? re + (re * moreRe - im * moreIm) : re * (one + moreRe) - im * moreIm;
      im = FLOAT32 ? im + (re * moreIm + im * moreRe) : re * moreIm + im * (one + moreRe);
      re = nextRe;
      if (inExcess) {
        re += moreRe;
        im += moreIm;
      }
    }
    set(node, field, re);
    set(node, field + 1, im);
  }
}

/** Moves the size of each node's product into its exponent. */
function rescale(): void {
  for (let node = FIRST_NODE, last = lastNode; node <= last; node += NODE_BYTES) {
    const re = get(node, Node.productRe);
    const im = get(node, Node.productIm);
    const octaves = exponentOf(abs(re) + abs(im));
    const factor = twoTo(-octaves);
    set(node, Node.productRe, re * factor);
    set(node, Node.productIm, im * factor);
    set(node, Node.exponent, get(node, Node.exponent) + octaves);
  }
}

/** Moves each node's excess into its product. A small one would be lost there, so it waits for the next block's. */
function joinExcess(lastBlock: boolean): void {
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    const excessRe = get(node, Node.excessRe);
    const excessIm = get(node, Node.excessIm);
    const due = either(abs(excessRe) + abs(excessIm) > all(0.01), maskOf(lastBlock));
    const dueRe = keep(due, excessRe);
    const dueIm = keep(due, excessIm);
    const re = get(node, Node.productRe);
    const im = get(node, Node.productIm);
    set(node, Node.productRe, re + (re * dueRe - im * dueIm));
    set(node, Node.productIm, im + (re * dueIm + im * dueRe));
    set(node, Node.excessRe, excessRe - dueRe);
    set(node, Node.excessIm, excessIm - dueIm);
  }
}

function swapped(value: Lanes, pairs: boolean): Lanes {
  return pairs ? swapPairs(value) : swapNeighbours(value);
}

function multiplyByOtherLanes(pairs: boolean): void {
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    const re = get(node, Node.productRe);
    const im = get(node, Node.productIm);
    const exponent = get(node, Node.exponent);
    set(node, Node.productRe, re * swapped(re, pairs) - im * swapped(im, pairs));
    set(node, Node.productIm, re * swapped(im, pairs) + im * swapped(re, pairs));
    set(node, Node.exponent, exponent + swapped(exponent, pairs));
  }
}

function multiplyInBlocks(gaps: i32, shift: Lanes): void {
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    set(node, Node.productRe, all(1));
    set(node, Node.productIm, all(0));
    set(node, Node.exponent, all(0));
    set(node, Node.excessRe, all(0));
    set(node, Node.excessIm, all(0));
  }
  for (let first = 0, block = 0; first < steps; first += BLOCK_STEPS, block++) {
    const end = endOfRun(first, BLOCK_STEPS);
    let dither = all(1);
    if (FLOAT32) {
      // Tied parts would round the same way in every block, and the errors would add up. Scaling each block's w and u
      // by opposite factors leaves w u as it is and makes them average out.
      dither += (lanesShareRow ? all(block * LANES) + laneNumbers() : all(block)) * all(0.000123457);
    }
    weighQuads(gaps, shift, dither, first, end);
    multiplyQuads(first, end, dither);
    if (FLOAT32) joinExcess(end === steps);
    rescale();
  }
  // The dithered weights have served.
  if (FLOAT32) weigh(gaps, shift);
  if (lanesShareRow) multiplyByOtherLanes(false);
  if (lanesShareRow && LANES > 2) multiplyByOtherLanes(true);
}

/** Sets the weights at this shift, and the nodes' products. */
export function multiplyParts(gaps: i32, shift: Lanes): void {
  if (carriesOctaves) {
    multiplyInBlocks(gaps, shift);
  } else {
    weighQuads(gaps, shift, all(1), 0, steps);
    multiplyQuads(0, steps, all(1));
  }
}
