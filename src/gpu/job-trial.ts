// Tries the pipelines that compute a job, by running probes of the same kind through a runner.
import { disagreement } from '../batch/agreement.js';
import { fitsFloat32 } from '../batch/chunk.js';
import { type Job, mapInputs } from '../batch/job.js';
import { MAX_PROBE_VALUES, probesOf } from '../batch/probe.js';
import { Run } from '../batch/run.js';
import type { GpuOperation } from './operation.js';
import { GpuRunner } from './runner.js';
import { stagingOf } from './staging.js';
import { rowsPerWorkgroup } from './tiling.js';
import type { Reference, Trial } from './trusted-plan.js';

export function jobTrial(job: Job, operation: GpuOperation, reference: Reference): Trial {
  return async (context, { tiling }, compiling) => {
    const kinds = mapInputs(job.inputs, ({ form, values }) => ({
      form,
      ArrayType: fitsFloat32(values) ? Float32Array : Float64Array,
    }));
    const options = { kinds, sharesParameters: job.sharesParameters, rowsPerWorkgroup: rowsPerWorkgroup(tiling) };
    for (const probe of probesOf(job, options)) {
      const expected = reference(probe);
      const compiled = await compiling;
      const runner = new GpuRunner(probe, stagingOf(probe, operation), (work) => work(context, compiled));
      const run = new Run(probe, {}, Float32Array);
      try {
        for (const chunk of run.chunks(MAX_PROBE_VALUES)) {
          await runner.run(chunk);
          run.accept(chunk);
        }
      } finally {
        runner.close();
      }
      const problem = disagreement(probe, run.finish(), expected);
      if (problem) return problem;
    }
    return undefined;
  };
}
