import { HARDWARE_POLICY, SOFTWARE_POLICY, type TilingPolicy } from '../src/gpu/tiling.js';

/** The settings that `npm run bench -- --tune` tries. */
export const CANDIDATES: Record<string, TilingPolicy> = {
  hardware: HARDWARE_POLICY,
  '8 parts a thread': { ...HARDWARE_POLICY, partsPerThread: 8 },
  '16 parts a thread': { ...HARDWARE_POLICY, partsPerThread: 16 },
  'tile at any K': { ...HARDWARE_POLICY, scatteredParts: 1024 },
  'no tile': { ...HARDWARE_POLICY, tileParts: 0 },
  'no subgroups': { ...HARDWARE_POLICY, shuffledLanes: 1 },
  software: SOFTWARE_POLICY,
};
