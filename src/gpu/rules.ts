import { CENTRE, type Float32Rule, LEAST_SKEW, SADDLE_TOLERANCE } from '../batch/rules-float32.js';
import type { Constants } from './specialise.js';

/** With an entry for each node, and zeros after them. */
function matrixOf(byNode: number[]): string {
  return `mat2x4(${Array.from({ length: 8 }, (_, node) => byNode[node] ?? 0).join(', ')})`;
}

/** A quadrature rule, as the constants that shaders/lib/contour uses. */
export function ruleConstants(rule: Float32Rule): Constants {
  return {
    NODES: rule.nodes,
    NODE_QUADS: 2,
    RIGID_RULE: rule.rigid,
    SADDLE_TOLERANCE,
    LEAST_SKEW,
    CENTRE,
    TRIAL_SHIFT: `${rule.trialShift}`,
    RULE_SHIFT: `${rule.shift}`,
    RULE_RISE: `vec2f(${rule.rise}, ${rule.skewedRise})`,
    NODE_RE: matrixOf(rule.nodeRe),
    SKEWED_NODE_RE: matrixOf(rule.skewedNodeRe),
    NODE_IM: matrixOf(rule.nodeIm),
    WEIGHT_RE: matrixOf(rule.weightRe),
    SKEWED_WEIGHT_RE: matrixOf(rule.skewedWeightRe),
    WEIGHT_IM: matrixOf(rule.weightIm),
    SKEWED_WEIGHT_IM: matrixOf(rule.skewedWeightIm),
  };
}
