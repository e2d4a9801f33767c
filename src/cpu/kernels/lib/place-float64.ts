// Places the nodes of the float64 rules. The rule follows the number of present parts, so each lane has its own.
import { FIXED_PARTS, FLOAT64_RULES, STEPS } from '../../../batch/rules-float64.js';
import { all, any, either, keep, mantissaOf, round, select, toInteger } from '../lanes.js';
import { findPhase, phaseIm, phaseRe } from './elementary.js';
import { keepNodes, recallNodes } from './node-cache.js';
import {
  carriesOctaves,
  FIRST_NODE,
  lastNode,
  NODE_BYTES,
  nodeCount,
  placeNode,
  setNodeCount,
  setNumerator,
} from './nodes.js';
import { findSaddle, guessSaddle, presentParts, saddleShift, saddleSkew, saddleWidth } from './saddle.js';

// What the nodes were last placed for. With width and skew rounded, a group can often keep the nodes of the one before.
let placedParts: Lanes = all(NaN);
let placedWidth: Lanes = all(NaN);
let placedSkew: Lanes = all(NaN);
let placedShift: Lanes = all(NaN);
let placedWithOctaves = false;

export function prepareFloat64Rules(): void {
  if (placedWithOctaves !== carriesOctaves) placedParts = all(NaN);
  placedWithOctaves = carriesOctaves;
}

/** One of the five constants of each lane's curve. */
function curveConstant(index: i32): Lanes {
  let constant = all(0);
  for (let at = FLOAT64_RULES.length - 1; at >= 0; at--) {
    const rule = FLOAT64_RULES[at];
    const own = all(rule.curve[index]) + placedSkew * all(rule.bySkew[index]);
    constant = select(placedParts <= all(rule.parts), own, constant);
  }
  return placedWidth * constant;
}

/** Returns each lane's number of nodes, and makes room for the most. */
function countNodes(): Lanes {
  let count = all(1);
  let most: f64 = 2;
  for (let at = 0, served: f64 = -1; at < FLOAT64_RULES.length; at++) {
    const rule = FLOAT64_RULES[at];
    const needed = placedParts > all(served);
    count = select(needed, all(rule.nodes), count);
    if (any(needed)) most = rule.nodes;
    served = rule.parts;
  }
  setNodeCount(toInteger(most));
  return count;
}

/** The midpoint rule on the curve u(t) = j (rise t + flare t³) − (bend t² + curl t⁴), for t from 0 to 1. */
function placeOnCurve(count: Lanes): void {
  const rise = curveConstant(1);
  const flare = curveConstant(2);
  const bend = curveConstant(3);
  const curl = curveConstant(4);
  const scale = all(1 / Math.PI) / count;
  let position = all(0.5);
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    // A lane with fewer nodes than its neighbour gives the rest no weight.
    const used = position < count;
    const t = select(used, position / count, all(0.5));
    const square = t * t;
    const im = t * (rise + flare * square);
    placeNode(node, -square * (bend + curl * square), im);
    findPhase(im);
    // du / πj
    const stepRe = keep(used, scale * (rise + all(3) * flare * square));
    const stepIm = keep(used, scale * t * (all(2) * bend + all(4) * curl * square));
    setNumerator(node, phaseRe * stepRe - phaseIm * stepIm, phaseRe * stepIm + phaseIm * stepRe);
    position += all(1);
  }
}

/** Each lane's rule, the group's number of nodes and whether they carry octaves, as the digits of one number. */
function kindOfNodes(): Lanes {
  let rule = all(0);
  for (let at = 0; at < FLOAT64_RULES.length; at++) rule += keep(placedParts > all(FLOAT64_RULES[at].parts), all(1));
  return rule * all(100) + all(2 * nodeCount + (carriesOctaves ? 1 : 0));
}

function placeOrRecall(): void {
  const count = countNodes();
  const kind = kindOfNodes();
  placedShift = curveConstant(0);
  if (recallNodes(placedWidth, placedSkew, kind)) return;
  placeOnCurve(count);
  keepNodes(placedWidth, placedSkew, kind);
}

/** Returns the contour's shift. */
export function placeFloat64Nodes(gaps: i32): Lanes {
  guessSaddle(gaps);
  const follows = presentParts > all(FIXED_PARTS);
  let width = all(1);
  let skew = all(0);
  if (any(follows)) {
    findSaddle(gaps, follows);
    const unit = (saddleWidth / mantissaOf(saddleWidth)) * all(1 / (2 * STEPS));
    width = select(follows, round(saddleWidth / unit) * unit, width);
    skew = keep(follows, round(saddleSkew * all(STEPS)) * all(1 / STEPS));
  }
  if (any(either(presentParts !== placedParts, either(width !== placedWidth, skew !== placedSkew)))) {
    placedParts = presentParts;
    placedWidth = width;
    placedSkew = skew;
    placeOrRecall();
  }
  return keep(follows, saddleShift) + placedShift;
}
