import { HARDWARE_POLICY, SOFTWARE_POLICY, type TilingPolicy } from '../src/gpu/tiling.js';

/** The settings that `npm run bench -- --tune` tries. */
export const CANDIDATES: Record<string, TilingPolicy> = {
  hardware: HARDWARE_POLICY,
  '8 parts a thread': { ...HARDWARE_POLICY, partsPerThread: 8 },
  '16 parts a thread': { ...HARDWARE_POLICY, partsPerThread: 16 },
  '64 parts a thread': { ...HARDWARE_POLICY, partsPerThread: 64, residentParts: 64 },
  '128 threads': { ...HARDWARE_POLICY, sharingThreads: 128 },
  software: SOFTWARE_POLICY,
};
