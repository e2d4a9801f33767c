/** A quadrature rule of shaders/lib/contour/rules.wgsl. */
export interface Rule {
  /** The most parts that it is accurate for. */
  parts: number;
  nodes: number;
  /** Whether its nodes only move with the row. Those of the others also spread and bend. */
  rigid: boolean;
}

export const RULES: Rule[] = [
  { parts: 5, nodes: 5, rigid: true },
  { parts: 12, nodes: 6, rigid: true },
  { parts: 64, nodes: 6, rigid: false },
  { parts: 65_536, nodes: 8, rigid: false },
];

/** Second moments need the last rule at any K. */
export function ruleFor(parts: number, secondOrder: boolean): Rule {
  return RULES.find((rule) => rule.parts >= (secondOrder ? 65_536 : parts)) as Rule;
}
