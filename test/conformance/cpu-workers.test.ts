import { vi } from 'vitest';
import { describeConformance } from './suite.js';

vi.mock('../../src/cpu/backend.js', () => import('../support/every-chunk-on-a-worker.js'));

// The kernels are those that cpu.test.ts runs, so a few sizes will do.
const covers = (parts) => [2, 3, 257, 1024].includes(parts);
describeConformance('cpu', covers);
describeConformance('float32 cpu', covers);
