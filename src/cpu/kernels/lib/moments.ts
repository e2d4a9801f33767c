// Second moments of the group last solved. For i ≠ k, cov = w_i² w_k² Σ Re(c (h_i − E h_i) h_k) / Σ Re c, with
// h = u g = 1 / (w + v). Taking g − 1 = −w h out of each factor beforehand leaves nothing to cancel, even beside a
// dominant part.
import { abs, all, get, keep, LANES, loadReal, max, REAL_BYTES, select, set } from '../lanes.js';
import { integral, shift } from './contour.js';
import { findTopPart } from './gaps.js';
import { lanesShareRow, maxOverLanes, sumOverLanes } from './group.js';
import { parts } from './job.js';
import { mirror } from './mirror.js';
import { FIRST_NODE, lastNode, NODE_BYTES, Node } from './nodes.js';
import { allocateRows, endOfRun, entryAt, partNumbers, scratch, steps, sumOf, writeRowsAt } from './rows.js';
import { weights } from './saddle.js';
import { setResidue, setResidueOfTerm, sumOverNodes } from './terms.js';

/** Keeps sums of squared weights, each of which may be subnormal in float32, in range. */
const CROSS_SCALE: f64 = 1e12;

/** Long sums are taken in runs of so many steps, which keeps them accurate. */
const RUN_STEPS: i32 = 128;

/** w² × value × scale, for each part. */
let factors: i32 = 0;
/** Σ Re(c g²), which is Σ Re c times E x² / 2w². */
let squares: i32 = 0;

export function prepareMoments(): void {
  factors = allocateRows(1);
  squares = allocateRows(1);
}

/** Sets each node's cross to Σ factor × h over the parts. Also finds the squares, which share the divisions. */
function sumOverParts(): void {
  const count = steps;
  const ofWeights = weights;
  const ofFactors = factors;
  const toSquares = squares;
  for (let i = 0; i < count; i++) set(toSquares, i, all(0));
  for (let node = lastNode; node >= FIRST_NODE; node -= NODE_BYTES) {
    const poleRe = get(node, Node.poleRe);
    const poleIm = get(node, Node.poleIm);
    const least = get(node, Node.poleImSquared);
    // c g² = d h², with d = c v².
    const squareRe = poleRe * poleRe - least;
    const squareIm = all(2) * poleRe * poleIm;
    const dRe = get(node, Node.termRe) * squareRe - get(node, Node.termIm) * squareIm;
    const slope = all(2) * poleIm * (get(node, Node.termRe) * squareIm + get(node, Node.termIm) * squareRe);
    const offset = all(-2) * least * dRe;
    let re = all(0);
    let im = all(0);
    for (let first = 0; first < count; first += RUN_STEPS) {
      let runRe = all(0);
      let runIm = all(0);
      for (let i = first, end = endOfRun(first, RUN_STEPS); i < end; i++) {
        const y = get(ofWeights, i) + poleRe;
        const inverseNorm = all(1) / (y * y + least);
        const scaled = get(ofFactors, i) * inverseNorm;
        runRe += scaled * y;
        runIm += scaled;
        set(toSquares, i, get(toSquares, i) + inverseNorm * (dRe + inverseNorm * (slope * y + offset)));
      }
      re += runRe;
      im += runIm;
    }
    set(node, Node.crossRe, sumOverLanes(re));
    set(node, Node.crossIm, -poleIm * sumOverLanes(im));
  }
}

function meanCross(): Lanes {
  let sum = all(0);
  for (let node = lastNode; node >= FIRST_NODE; node -= NODE_BYTES) {
    sum += get(node, Node.crossRe) * get(node, Node.termRe) - get(node, Node.crossIm) * get(node, Node.termIm);
  }
  return sum / integral;
}

/** Centres the crosses, after which `sumOverNodes` gives a part's covariance with their sum, over its own w². */
function setCrossResidues(): void {
  const scale = all(1) / integral;
  const mean = meanCross();
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    const re = get(node, Node.crossRe) - mean;
    const im = get(node, Node.crossIm);
    const termRe = get(node, Node.termRe) * scale;
    const termIm = get(node, Node.termIm) * scale;
    setResidue(node, re * termRe - im * termIm, re * termIm + im * termRe);
  }
}

export function findVariances(gaps: i32, variances: i32): void {
  const count = steps;
  const topPart = findTopPart(gaps);
  for (let i = 0; i < count; i++) {
    const w = get(weights, i);
    set(factors, i, keep(get(partNumbers, i) !== topPart, w * (w * all(CROSS_SCALE))));
  }
  sumOverParts();
  // The shares sum to 1, so the top part's variance is minus its covariances with the others. E x² − mean² would cancel.
  const topWeight = all(1) / shift;
  setCrossResidues();
  set(scratch, 0, topWeight);
  sumOverNodes(scratch, 0, 1, variances);
  const ofTop = max(all(0), topWeight * (topWeight * get(variances, 0)) * all(-1 / CROSS_SCALE));
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    setResidueOfTerm(node, get(node, Node.termRe), get(node, Node.termIm));
  }
  sumOverNodes(weights, 0, count, variances);
  const scale = all(1) / integral;
  for (let i = 0; i < count; i++) {
    const w = get(weights, i);
    const ratio = get(variances, i) * scale;
    const own = w * (w * (all(2) * scale * get(squares, i) - ratio * ratio));
    set(variances, i, select(get(partNumbers, i) === topPart, ofTop, own));
  }
}

/** Takes from a vector the constant c that makes Σ w² (v − c)² least. */
function centreByWeights(vector: i32): void {
  const count = steps;
  let sum = all(0);
  let total = all(0);
  for (let i = 0; i < count; i++) {
    sum += get(weights, i) * (get(weights, i) * get(vector, i));
    total += get(weights, i) * get(weights, i);
  }
  const centre = sumOverLanes(sum) / sumOverLanes(total);
  for (let i = 0; i < count; i++) set(vector, i, get(vector, i) - centre);
}

/** vᵀ Σ v. It changes the vector, which is centred so that no sum of terms is much larger than the result. */
export function varianceAlong(vector: i32): Lanes {
  const count = steps;
  centreByWeights(vector);
  // This removes the first round's rounding, which would count beside a dominant part.
  centreByWeights(vector);
  for (let i = 0; i < count; i++) {
    set(vector, i, get(weights, i) * get(vector, i));
    set(factors, i, get(weights, i) * get(vector, i));
  }
  sumOverParts();
  for (let i = 0; i < count; i++) set(squares, i, get(vector, i) * get(vector, i) * get(squares, i));
  const mean = meanCross();
  let sum = sumOf(squares);
  for (let node = lastNode; node >= FIRST_NODE; node -= NODE_BYTES) {
    const re = get(node, Node.crossRe) - mean;
    const im = get(node, Node.crossIm);
    sum += (re * re - im * im) * get(node, Node.termRe) - all(2) * re * im * get(node, Node.termIm);
  }
  return sum / integral;
}

/** The covariance times a vector. `centred` is room to work in. */
export function findProducts(gaps: i32, vector: i32, centred: i32, products: i32): void {
  const count = steps;
  // Taking the top part's entry from all of them changes no product, and lets none cancel.
  const atTop = entryAt(vector, findTopPart(gaps));
  let size = all(1e20);
  for (let i = 0; i < count; i++) {
    set(centred, i, get(vector, i) - atTop);
    size = max(size, abs(get(centred, i)));
  }
  const crossScale = all(1e20 * CROSS_SCALE) / maxOverLanes(size);
  for (let i = 0; i < count; i++) set(factors, i, get(weights, i) * (get(weights, i) * get(centred, i) * crossScale));
  sumOverParts();
  setCrossResidues();
  sumOverNodes(weights, 0, count, products);
  const unscale = all(1) / crossScale;
  const scale = all(1) / integral;
  for (let i = 0; i < count; i++) {
    const w = get(weights, i);
    set(products, i, w * (w * get(products, i)) * unscale + w * (w * get(centred, i)) * (get(squares, i) * scale));
  }
}

/** Each entry is computed once, so the matrices are exactly symmetric. */
export function writeCovariances(address: i32, laneBytes: i32, variances: i32, invalid: Mask): void {
  const count = steps;
  for (let part = 0; part < parts; part++) {
    const own = lanesShareRow ? all(loadReal(weights + part * REAL_BYTES)) : get(weights, part);
    const factor = own * (own * all(CROSS_SCALE));
    for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
      const y = own + get(node, Node.poleRe);
      const scaled = factor / (y * y + get(node, Node.poleImSquared));
      set(node, Node.crossRe, scaled * y);
      set(node, Node.crossIm, -scaled * get(node, Node.poleIm));
    }
    setCrossResidues();
    const first = lanesShareRow ? part >> (LANES >> 1) : part;
    sumOverNodes(weights, first, count, scratch);
    for (let i = first; i < count; i++) {
      const w = get(weights, i);
      set(scratch, i, w * (w * get(scratch, i)) * all(1 / CROSS_SCALE));
    }
    set(scratch, first, select(get(partNumbers, first) === all(part), get(variances, first), get(scratch, first)));
    writeRowsAt(address + part * parts * REAL_BYTES, laneBytes, scratch, invalid);
  }
  for (let lane = 0; lane < (laneBytes > 0 ? LANES : 1); lane++) mirror(address + lane * laneBytes, parts);
}
