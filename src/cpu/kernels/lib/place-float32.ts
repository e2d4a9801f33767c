// Places the nodes of the float32 rules, which the shaders use too.
import { CENTRE, FLOAT32_RULES, float32RuleFor } from '../../../batch/rules-float32.js';
import { all, get, maskOf, round, set, toInteger } from '../lanes.js';
import { findPhase, phaseIm, phaseRe } from './elementary.js';
import { parts } from './job.js';
import { FIRST_NODE, lastNode, NODE_BYTES, Node, placeNode, setNodeCount, setNumerator } from './nodes.js';
import { steps } from './rows.js';
import { findSaddle, guessSaddle, saddleShift, saddleSkew, saddleWidth } from './saddle.js';

let rule = FLOAT32_RULES[0];

export function prepareFloat32Rule(secondOrder: boolean): void {
  rule = float32RuleFor(parts, secondOrder);
  const count = toInteger(rule.nodes);
  setNodeCount(count);
  for (let n = 0, node = FIRST_NODE; n < count; n++, node += NODE_BYTES) {
    if (rule.rigid) {
      placeNode(node, all(rule.nodeRe[n]), all(rule.nodeIm[n]));
      set(node, Node.numeratorRe, all(rule.weightRe[n]));
      set(node, Node.numeratorIm, all(rule.weightIm[n]));
    } else {
      set(node, Node.ruleRe, all(rule.nodeRe[n]));
      set(node, Node.ruleSkewedRe, all(rule.skewedNodeRe[n]));
      set(node, Node.weightRe, all(rule.weightRe[n]));
      set(node, Node.weightSkewedRe, all(rule.skewedWeightRe[n]));
      set(node, Node.weightIm, all(rule.weightIm[n]));
      set(node, Node.weightSkewedIm, all(rule.skewedWeightIm[n]));
    }
  }
}

/** Returns the contour's shift. */
export function placeFloat32Nodes(gaps: i32): Lanes {
  if (rule.rigid) {
    const trialShift = all(rule.trialShift);
    let sum = all(0);
    for (let i = 0, count = steps; i < count; i++) sum += all(1) / (trialShift + get(gaps, i));
    return all(rule.shift) * sum;
  }
  guessSaddle(gaps);
  findSaddle(gaps, maskOf(true));
  const risePerWidth = all(rule.rise) + all(rule.skewedRise) * saddleSkew;
  // A whole number of 256ths makes the nodes' imaginary parts, and so their phases, exact.
  const rise = round(all(256) * risePerWidth * saddleWidth) * all(1 / 256);
  const width = rise / risePerWidth;
  const skewed = width * saddleSkew;
  let im = all(0.5) * rise;
  findPhase(im);
  let turnRe = phaseRe;
  let turnIm = phaseIm;
  const stepRe = turnRe * turnRe - turnIm * turnIm;
  const stepIm = all(2) * turnRe * turnIm;
  for (let node = FIRST_NODE; node <= lastNode; node += NODE_BYTES) {
    placeNode(node, get(node, Node.ruleRe) * width + get(node, Node.ruleSkewedRe) * skewed, im);
    const weightRe = get(node, Node.weightRe) * width + get(node, Node.weightSkewedRe) * skewed;
    const weightIm = get(node, Node.weightIm) * width + get(node, Node.weightSkewedIm) * skewed;
    setNumerator(node, weightRe * turnRe - weightIm * turnIm, weightRe * turnIm + weightIm * turnRe);
    const nextRe = turnRe * stepRe - turnIm * stepIm;
    turnIm = turnRe * stepIm + turnIm * stepRe;
    turnRe = nextRe;
    im += rise;
  }
  return saddleShift + all(CENTRE) * width;
}
