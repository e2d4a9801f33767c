import { createEngine } from 'continuous-categorical';
import { showCount } from '../ui/format.js';
import { gpuEngine } from '../ui/gpu.js';
import { answer } from '../ui/worker-side.js';
import { checkConformance, fixturesUpTo } from './conformance.js';
import { openRivals } from './rivals.js';
import { measureRates, THROUGHPUT_PARTS } from './throughput.js';
import type { BenchmarkRequest, BenchmarkResult } from './types.js';

answer<BenchmarkRequest, BenchmarkResult>(async ({ largestParts, useGpu }, report) => {
  const cpu = await createEngine({ backend: 'cpu' });
  const gpu = useGpu ? await gpuEngine() : undefined;
  const result: BenchmarkResult = { adapter: gpu?.adapter, conformance: [], rates: [], notes: [] };
  const fixtures = fixturesUpTo(largestParts);
  const cases = THROUGHPUT_PARTS.filter((parts) => parts <= largestParts);
  let done = 0;
  const begin = (step: string): void => report(step, done++ / (fixtures.length + cases.length));

  for (const batches of fixtures) {
    begin(`Checking the fixtures at K = ${showCount(batches[0].parts)}…`);
    result.conformance.push(await checkConformance(batches, gpu, cpu));
  }
  const rivals = await openRivals(!!gpu, result.notes);
  for (const parts of cases) {
    begin(`Timing K = ${showCount(parts)}…`);
    result.rates.push(...(await measureRates(parts, gpu, rivals)));
  }
  return result;
});
