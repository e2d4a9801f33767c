import { MAX_SPREAD, RowStatus, SMALLEST_MEAN, TESTED_SUM_TOLERANCE } from '../batch/limits.js';
import { RULES, ruleFor } from './rules.js';
import type { Constants } from './specialise.js';
import type { Tiling } from './tiling.js';

/** What the functions in shaders/lib need to solve a row. */
export function rowConstants(
  parts: number,
  parameter: string | undefined,
  tiling: Tiling,
  secondOrder = false,
): Constants {
  const rule = ruleFor(parts, secondOrder);
  const rowQuads = tiling.blocks * tiling.quads;
  return {
    PARTS: parts,
    LAMBDA: parameter === 'lambda',
    THREADS: tiling.threads,
    LANES: tiling.lanes,
    SHUFFLED_LANES: tiling.shuffledLanes,
    BLOCKS: tiling.blocks,
    QUADS: tiling.quads,
    ROW_QUADS: rowQuads,
    // Unrolled, the loops for second moments would outgrow the registers.
    FEW_QUADS: rowQuads <= 4 && !secondOrder,
    RESIDENT: tiling.resident,
    SECOND_ORDER: secondOrder,
    NODES: rule.nodes,
    NODE_QUADS: 2,
    RIGID_RULE: rule.rigid,
    ...Object.fromEntries(RULES.map((other) => [`UP_TO_${other.parts}`, other === rule])),
    MAX_SPREAD,
    SMALLEST_MEAN,
    SUM_TOLERANCE: TESTED_SUM_TOLERANCE,
    ...Object.fromEntries(Object.entries(RowStatus).map(([name, code]) => [`STATUS_${name}`, code])),
  };
}
