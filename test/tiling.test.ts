import { expect, it } from 'vitest';
import { CANDIDATES } from '../bench/candidates.js';
import { paddedParts, tilingFor } from '../src/gpu/tiling.js';

const WORKGROUP_BYTES = 16_384;

it.each(Object.entries(CANDIDATES))('the policy "%s" fits the least device at every K', (_, policy) => {
  const unfit = [];
  for (let parts = 2; parts <= 65_536; parts++) {
    const tiling = tilingFor(parts, policy);
    const { threads, lanes, quads, staged } = tiling;
    // Three sections of the tile, with one word in 33 empty, the lanes' exchange, and two counters.
    const bytes = (staged ? 3 * threads * quads * 16.5 : 0) + 16 * threads + 32;
    const fits = threads <= 128 && threads % lanes === 0 && bytes <= WORKGROUP_BYTES && paddedParts(tiling) >= parts;
    if (!fits) unfit.push(parts);
  }
  expect(unfit).toEqual([]);
});
