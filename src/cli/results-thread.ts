// The script of the threads that compute results while the command reads and writes.
import { createEngine, type Engine } from '../index.js';
import { serve } from '../util/thread.js';
import { AppliedModel, regression } from './models.js';
import type { Reply, Request } from './result-threads.js';
import { resultsFor, type Source } from './results.js';

const library = await regression();
let engine: Engine<Float64Array>;
let source: Source;

async function answer({ rows, hasShares, outputs, setUp }: Request): Promise<Reply> {
  if (setUp) {
    const { source: given, cores } = setUp;
    source = 'model' in given ? new AppliedModel(library, given.model, given.extrapolate) : given;
    engine = await createEngine({ backend: 'cpu', threads: cores });
  }
  const held = (): number => (source instanceof AppliedModel ? source.held : 0);
  const before = held();
  return { results: await resultsFor(rows, hasShares, source, outputs, engine), held: held() - before };
}

serve(answer, ({ results: { values, outliers } }) =>
  [...values, ...Object.values(outliers ?? {})].map(({ buffer }) => buffer),
);
