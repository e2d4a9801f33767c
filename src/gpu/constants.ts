import { MAX_SPREAD, RowStatus, SMALLEST_MEAN, TESTED_SUM_TOLERANCE } from '../batch/limits.js';
import { float32RuleFor } from '../batch/rules-float32.js';
import { ruleConstants } from './rules.js';
import type { Constants } from './specialise.js';
import type { Tiling } from './tiling.js';

/** What the functions in shaders/lib need to solve a row. */
export function rowConstants(
  parts: number,
  parameter: string | undefined,
  tiling: Tiling,
  secondOrder = false,
): Constants {
  const rowQuads = tiling.blocks * tiling.quads;
  return {
    PARTS: parts,
    LAMBDA: parameter === 'lambda',
    THREADS: tiling.threads,
    LANES: tiling.lanes,
    SHUFFLED_LANES: tiling.shuffledLanes,
    LANE_ROUNDS: Math.log2(tiling.lanes),
    ALL_SHUFFLED: tiling.shuffledLanes === tiling.lanes,
    BLOCKS: tiling.blocks,
    QUADS: tiling.quads,
    ROW_QUADS: rowQuads,
    // Unrolled, the loops for second moments would outgrow the registers.
    FEW_QUADS: rowQuads <= 4 && !secondOrder,
    RESIDENT: tiling.resident,
    KEEPS_GAPS: tiling.keepsGaps,
    SECOND_ORDER: secondOrder,
    ...ruleConstants(float32RuleFor(parts, secondOrder)),
    MAX_SPREAD,
    SMALLEST_MEAN,
    SUM_TOLERANCE: TESTED_SUM_TOLERANCE,
    ...Object.fromEntries(Object.entries(RowStatus).map(([name, code]) => [`STATUS_${name}`, code])),
  };
}
