import type { Engine, FloatArray } from 'continuous-categorical';
import { type Precision, pastBounds, worstErrors } from '../../harness/errors.js';
import { parseVectors, type VectorBatch } from '../../harness/vectors.js';
import oracle from '../../test/fixtures/oracle.jsonl?raw';
import { closedFormErrors } from './closed-form-errors.js';
import type { Conformance, Engines, Verdict } from './types.js';

const FIRST_ORDER = ['logNormalizer', 'logLikelihood', 'entropy', 'mean', 'logLikelihoodGradient'] as const;

/** The oracle's batches for each K, smallest first. */
export function fixturesUpTo(largestParts: number): VectorBatch[][] {
  const batches = parseVectors(oracle).filter(({ parts }) => parts <= largestParts);
  const sizes = [...new Set(batches.map(({ parts }) => parts))].sort((a, b) => a - b);
  return sizes.map((size) => batches.filter(({ parts }) => parts === size));
}

async function verdictOf(engine: Engine<FloatArray>, precision: Precision, batches: VectorBatch[]): Promise<Verdict> {
  const failed = new Set<string>();
  let error = 0;
  for (const { parts, batch, truth, momentOutputs } of batches) {
    const results = await engine.evaluate(batch, FIRST_ORDER);
    const moments = momentOutputs.includes('variance') ? await engine.evaluate(batch, ['variance']) : {};
    const errors = worstErrors(batch, { ...results, ...moments }, truth, precision);
    error = Math.max(error, errors.logNormalizer ?? Infinity);
    for (const output of Object.keys(pastBounds(errors, parts, precision))) failed.add(output);
  }
  return { error, failed: [...failed] };
}

/** Holds the engines to the test suite's bounds, on batches that have the same K. */
export async function checkConformance(
  batches: VectorBatch[],
  { gpu, cpuFloat32, cpuFloat64 }: Engines,
): Promise<Conformance> {
  return {
    parts: batches[0].parts,
    rows: batches.reduce((sum, { rows }) => sum + rows, 0),
    gpu: gpu && (await verdictOf(gpu, 'float32', batches)),
    cpuFloat32: await verdictOf(cpuFloat32, 'float32', batches),
    cpuFloat64: await verdictOf(cpuFloat64, 'float64', batches),
    closedForm: closedFormErrors(batches[0].parts),
  };
}
