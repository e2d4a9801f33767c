import { expect, it } from 'vitest';
import { createEngine, klDivergenceSync } from '../dist/index.js';

const p = { parts: 3, eta: [0, -2, 1] };

it("klDivergenceSync gives the CPU engine's values, for far and near rows", async () => {
  const q = { parts: 3, eta: [4, 0, -7, 0, -2, 1 + 1e-7] };
  const engine = await createEngine({ backend: 'cpu' });
  expect(klDivergenceSync(p, q)).toEqual(await engine.klDivergence(p, q));
  engine.destroy();
});

it('klDivergenceSync names an invalid row, or writes NaN for it', () => {
  const [q, into] = [{ parts: 3, eta: [0, -2, 1, 0, NaN, 0] }, new Float64Array(2)];
  expect(() => klDivergenceSync(p, q)).toThrow('Row 1 of q.eta');
  klDivergenceSync(p, q, { onInvalid: 'nan', into });
  expect([...into]).toEqual([0, NaN]);
});
