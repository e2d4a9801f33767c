import { type Chunk, floatsOf } from '../batch/chunk.js';
import { NO_INDEX } from '../batch/description.js';
import type { Job } from '../batch/job.js';
import { isModerate } from '../batch/limits.js';
import type { FloatArray } from '../batch/types.js';
import { CpuEvaluator } from './evaluate.js';

/** The twin of mixture.wgsl. */
export class MixtureEvaluator {
  private readonly components: number;
  private readonly pairs: CpuEvaluator;
  private readonly priors: FloatArray;

  constructor(job: Job) {
    this.components = job.parameterRows;
    const outputs = [{ name: 'logLikelihood', rank: 0, order: 0 }] as const;
    this.pairs = new CpuEvaluator({ ...job, outputs, fanOut: job.parameterRows });
    const priors = floatsOf(job.inputs.logPrior?.values ?? [0]);
    this.priors = priors.map((prior) => (isModerate(prior) || prior === -Infinity ? prior : NaN));
  }

  run(chunk: Chunk): void {
    const { components, priors } = this;
    const { logMixture, bestComponent } = chunk.results;
    const logLikelihood = new Float64Array(chunk.rows * components);
    this.pairs.run({ ...chunk, results: { logLikelihood } });
    for (let row = 0; row < chunk.rows; row++) {
      const terms = logLikelihood.subarray(row * components, (row + 1) * components);
      let largest = -Infinity;
      for (let i = 0; i < components; i++) {
        terms[i] += priors[i % priors.length];
        largest = Math.max(largest, terms[i]);
      }
      let sum = 0;
      for (let i = 0; logMixture && i < components; i++) sum += Math.exp(terms[i] - largest);
      if (logMixture) logMixture[row] = largest === -Infinity ? largest : largest + Math.log(sum);
      if (bestComponent) bestComponent[row] = Number.isNaN(largest) ? NO_INDEX : terms.indexOf(largest);
    }
  }
}
