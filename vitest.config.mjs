import { defineConfig } from 'vitest/config';
import { viteKernels } from './scripts/kernel-loader.mjs';
import { viteWgsl } from './scripts/wgsl-loader.mjs';

export default defineConfig({
  plugins: [viteWgsl, viteKernels],
  test: {
    include: ['test/**/*.test.ts'],
    // A software adapter takes seconds to compile one shader.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The linter's rule against focused tests takes our `fit` for one.
    allowOnly: false,
    maxWorkers: 2,
  },
});
