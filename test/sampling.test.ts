import { describe, expect, it, vi } from 'vitest';
import { drawStatistics, looksExact } from '../harness/draws.js';
import * as random from '../src/cpu/kernels/lib/random.js';
import { createEngine } from '../src/index.js';
import { drawsFor, rowOf } from './conformance/sampling.js';
import { forbidWebAssembly, onGpuHost } from './support/hosts.js';
import { among } from './support/sizes.js';

const page = onGpuHost('test/page/acceptance.ts');

// The kernels then run as JavaScript, in which a step can be replaced.
forbidWebAssembly();
vi.mock('../src/cpu/kernels/lib/acceptance.js', () => ({ accepts: () => true }));

describe.each([2, 3, 10, 100, 1000].filter(among([3, 100])))(
  'without the acceptance step, the statistical tests fail at K = %i',
  (parts) => {
    const rows = ['two-level, light top', 'two-level, heavy top'].map((family) => rowOf(family, parts));

    it('on the CPU', async () => {
      const engine = await createEngine({ backend: 'cpu' });
      for (const eta of rows) {
        const draws = await engine.sample({ parts, eta }, { count: drawsFor(parts), seed: 2020 });
        expect(looksExact(drawStatistics(eta, draws))).toBe(false);
      }
    });

    it('on the GPU', async () => {
      expect((await page.drawWithoutAcceptance(rows, drawsFor(parts))).map(looksExact)).toEqual([false, false]);
    });
  },
);

it("the generator gives Random123's known answer for the digits of π, with that test's 20 rounds", () => {
  random.setState(0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344);
  random.threefry(0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89, 5);
  const words = Uint32Array.of(random.a, random.b, random.c, random.d);
  expect([...words]).toEqual([0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84]);
});
