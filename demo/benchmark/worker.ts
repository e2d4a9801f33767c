import { createEngine } from 'continuous-categorical';
import { messageOf } from '../ui/dom.js';
import { showCount } from '../ui/format.js';
import { gpuEngine } from '../ui/gpu.js';
import { answer } from '../ui/worker-side.js';
import { checkConformance, fixturesUpTo } from './conformance.js';
import { type ClosedForm, measureRates, THROUGHPUT_PARTS } from './throughput.js';
import type { BenchmarkRequest, BenchmarkResult } from './types.js';

/** The library's own figures are worth having even where its rival does not start. */
async function openRival(notes: string[]): Promise<ClosedForm | undefined> {
  try {
    const { openClosedForm } = await import('../../bench/closed-form.js');
    return await openClosedForm();
  } catch (error) {
    notes.push(`The closed form was not timed: ${messageOf(error)}`);
    return undefined;
  }
}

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
  const closedForm = gpu && (await openRival(result.notes));
  for (const parts of cases) {
    begin(`Timing K = ${showCount(parts)}…`);
    result.rates.push(...(await measureRates(parts, gpu, closedForm)));
  }
  return result;
});
