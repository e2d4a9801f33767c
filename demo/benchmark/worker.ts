import { createEngine } from 'continuous-categorical';
import { showCount } from '../ui/format.js';
import { gpuEngine } from '../ui/gpu.js';
import { answer } from '../ui/worker-side.js';
import { checkConformance, fixturesUpTo } from './conformance.js';
import { openRivals } from './rivals.js';
import { measureRates, THROUGHPUT_PARTS } from './throughput.js';
import type { BenchmarkRequest, BenchmarkResult, Engines } from './types.js';

answer<BenchmarkRequest, BenchmarkResult>(async ({ largestParts, useGpu }, report) => {
  const engines: Engines = {
    gpu: useGpu ? await gpuEngine() : undefined,
    cpuFloat32: await createEngine({ backend: 'cpu', precision: 'float32' }),
    cpuFloat64: await createEngine({ backend: 'cpu' }),
  };
  const [adapter, cores] = [engines.gpu?.adapter, navigator.hardwareConcurrency];
  const result: BenchmarkResult = { adapter, cores, conformance: [], rates: [], notes: [] };
  const fixtures = fixturesUpTo(largestParts);
  const cases = THROUGHPUT_PARTS.filter((parts) => parts <= largestParts);
  let done = 0;
  const begin = (step: string): void => report(step, done++ / (fixtures.length + cases.length));

  for (const batches of fixtures) {
    begin(`Checking the fixtures at K = ${showCount(batches[0].parts)}…`);
    result.conformance.push(await checkConformance(batches, engines));
  }
  const rivals = await openRivals(!!engines.gpu, result.notes);
  for (const parts of cases) {
    begin(`Timing K = ${showCount(parts)}…`);
    result.rates.push(...(await measureRates(parts, engines, rivals)));
  }
  return result;
});
