import { expect, it } from 'vitest';
import { CANDIDATES } from '../bench/candidates.js';
import { paddedParts, SOFTWARE_POLICY, tileConstants, tilingFor } from '../src/gpu/tiling.js';

const WORKGROUP_BYTES = 16_384;

it.each(Object.entries(CANDIDATES))(
  'the policy "%s" fits the least device, with 64 threads or more on hardware',
  (_, policy) => {
    const unfit = [];
    for (let parts = 2; parts <= 65_536; parts++) {
      for (const sections of [0, 1, 2, 3]) {
        const tiling = tilingFor(parts, policy, sections);
        const { threads, lanes, tiled } = tiling;
        const { BANDS, BAND_ROWS, TILE_SLOTS } = tileConstants(parts, tiling);
        // The sections of the tile, the lanes' exchange, and three counters.
        const bytes = (tiled ? 4 * sections * BANDS * BAND_ROWS * TILE_SLOTS * lanes : 0) + 16 * threads + 48;
        const fits =
          threads <= 128 && threads % lanes === 0 && bytes <= WORKGROUP_BYTES && paddedParts(tiling) >= parts;
        if (!fits || (threads < 64 && policy !== SOFTWARE_POLICY)) unfit.push(parts);
      }
    }
    expect(unfit).toEqual([]);
  },
);
