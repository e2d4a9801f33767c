// The sections that need no peer, page or GPU.
import { createEngine } from '../../src/index.js';
import { measureClassification } from '../classification.js';
import type { Findings, Settings } from '../findings.js';

export { loadBaseline } from './contenders.js';
export { measureOperations as operations, measureSynchronous as sync } from './operations.js';
export { measureThreads as threads } from './threads.js';

export async function classification(settings: Settings): Promise<Findings> {
  const findings: Findings = { figures: [], checks: [] };
  for (const precision of ['float32', 'float64'] as const) {
    const engine = await createEngine({ backend: 'cpu', precision });
    const { figures, checks } = await measureClassification(engine, precision, settings);
    findings.figures.push(...figures);
    findings.checks.push(...checks);
  }
  return findings;
}
