import { type Chunk, startOf } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import { isModerate } from '../batch/limits.js';
import type { FloatArray } from '../batch/types.js';
import { linearMap } from '../util/linear-map.js';
import { CpuEvaluator } from './evaluate.js';

/** So that no two logits are too far apart. */
export function isLinearValue(value: number): boolean {
  return isModerate(2 * value);
}

export class LinearEvaluator {
  private readonly job: Job;
  private readonly evaluator: CpuEvaluator;

  constructor(job: Job) {
    this.job = job;
    this.evaluator = new CpuEvaluator(job);
  }

  run(chunk: Chunk): void {
    const { parts, terms = 1 } = this.job;
    const [predictors, coefficients] = [chunk.inputs.predictors, chunk.inputs.coefficients] as FloatArray[];
    const validCoefficients = coefficients.every(isLinearValue);
    const eta = new Float64Array(chunk.rows * parts);
    for (let row = 0; row < chunk.rows; row++) {
      const start = startOf(predictors, row, terms);
      linearMap(predictors, start, coefficients, parts, eta, row * parts);
      let valid = validCoefficients;
      for (let term = 0; term < terms; term++) valid &&= isLinearValue(predictors[start + term]);
      for (let i = 0; i < parts; i++) valid &&= isLinearValue(eta[row * parts + i]);
      if (!valid) eta[row * parts] = NaN;
    }
    this.evaluator.run({ ...chunk, inputs: { parameters: eta, x: chunk.inputs.x } });
  }
}
