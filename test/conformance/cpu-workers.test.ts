import { expect, it, vi } from 'vitest';
import { evaluate } from '../../harness/engines.js';
import { PoolWorker } from '../../src/cpu/workers/pool-worker.js';
import { describeConformance } from './suite.js';

// The back end can only be replaced in the sources.
vi.mock('continuous-categorical', () => import('../../src/index.js'));
vi.mock('../../src/cpu/backend.js', () => import('../support/every-chunk-on-a-worker.js'));

it('sends even one row to a worker', async () => {
  const take = vi.spyOn(PoolWorker.prototype, 'take');
  await evaluate('cpu', { parts: 2, eta: [0, 1] }, ['mean']);
  expect(take).toHaveBeenCalledOnce();
  take.mockRestore();
});

// The kernels are those that cpu.test.ts runs, so a few sizes will do.
const covers = (parts) => [3, 257].includes(parts);
describeConformance('cpu', covers);
describeConformance('float32 cpu', covers);
