/** A midpoint rule on a parabola. The last three are in units of the integrand's width at the saddle. */
export interface Rule {
  nodes: number;
  shift: number;
  rise: number;
  bend: number;
}

/** Up to so many parts, the shorter rules are accurate enough. */
const FEW_PARTS = 64;

const FLOAT32_SHORT: Rule = { nodes: 8, shift: 1.3, rise: 1.12, bend: 0.217 };
const FLOAT32_LONG: Rule = { nodes: 12, shift: 1.18, rise: 0.984, bend: 0.098 };

/** Second moments need the long rule at any K. */
export function float32Rule(parts: number, secondOrder = false): Rule {
  return parts <= FEW_PARTS && !secondOrder ? FLOAT32_SHORT : FLOAT32_LONG;
}
