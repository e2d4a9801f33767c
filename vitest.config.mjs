import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { viteKernels } from './scripts/kernel-loader.mjs';
import { viteWgsl } from './scripts/wgsl-loader.mjs';

/** The conformance files are short but take longest, so that last they would leave a core idle. */
class ConformanceFirst extends BaseSequencer {
  async sort(files) {
    const isConformance = ({ moduleId }) => Number(moduleId.includes('/conformance/'));
    return (await super.sort(files)).toSorted((a, b) => isConformance(b) - isConformance(a));
  }
}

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
    sequence: { sequencer: ConformanceFirst },
  },
});
