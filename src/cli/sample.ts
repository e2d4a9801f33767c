import { randomInt } from 'node:crypto';
import type { Distributions, Engine, FloatArray } from '../index.js';
import {
  addColumns,
  type Compute,
  type Content,
  modelPredictors,
  numberTable,
  type Table,
  writeTable,
} from '../table/index.js';
import { counted } from '../util/wording.js';
import { parseLambda } from './arguments.js';
import { describeAdapter, withEngine } from './engines.js';
import { formatOf, hasTypes } from './formats.js';
import { withInput } from './input.js';
import { type AppliedModel, expectedBy, readModel } from './models.js';
import { isFilePath } from './paths.js';
import { widened } from './precision.js';
import { Progress } from './progress.js';
import { placingFaults } from './results.js';
import { checkFiles, type TableOptions } from './rewrite.js';
import { writeFile } from './write-file.js';

export interface SampleOptions extends TableOptions {
  lambda?: string;
  parts?: string;
  count: number;
  seed?: number;
}

/** One call gives so many shares at most. Further draws come from the seed's next row, so that memory stays constant. */
const CALL_VALUES = 2 ** 22;

/** The draws of a run, which continue one stream of the seed. */
class Draws {
  done = 0;
  private readonly engine: Engine<FloatArray>;
  private readonly seed: number;
  private firstRow = 0;

  constructor(engine: Engine<FloatArray>, seed: number) {
    this.engine = engine;
    this.seed = seed;
  }

  async next(batch: Distributions, count: number): Promise<Float64Array> {
    const draws = await this.engine.sample(batch, { count, seed: this.seed, firstRow: this.firstRow });
    this.firstRow += (batch.eta ?? batch.lambda).length / batch.parts;
    this.done += draws.length / batch.parts;
    return widened(draws);
  }
}

function fromOne(draws: Draws, batch: Distributions, names: string[], count: number, progress: Progress): Content {
  const perCall = Math.floor(CALL_VALUES / batch.parts);
  async function* pieces(): AsyncGenerator<Float64Array> {
    while (draws.done < count) {
      yield await draws.next(batch, Math.min(perCall, count - draws.done));
      progress.update({ rows: draws.done, fraction: draws.done / count });
    }
  }
  return numberTable(names, pieces());
}

function fromEachRow(draws: Draws, table: Table, applied: AppliedModel, options: SampleOptions): Content {
  const { model } = applied;
  const { count, onInvalid } = options;
  const compute: Compute = (rows) =>
    placingFaults(table, rows, async () => draws.next(applied.distributionsOf(rows), 1));
  const selection = {
    predictors: modelPredictors(table, model),
    onInvalid,
    copies: count,
    typed: hasTypes(formatOf(options)),
  };
  return addColumns(
    table,
    selection,
    model.parts.map((part) => `sample_${part}`),
    compute,
  );
}

function namesFor(parts: number, list: string | undefined, known: string[] | undefined): string[] {
  const names =
    list?.split(',').map((name) => name.trim()) ?? known ?? Array.from({ length: parts }, (_, i) => `x${i + 1}`);
  if (names.length !== parts)
    throw new Error(`--parts has ${counted(names.length, 'name')}, and there are ${parts} parts.`);
  return names;
}

export async function sample(paths: string[], options: SampleOptions): Promise<void> {
  if ((options.lambda === undefined) === (options.model === undefined))
    throw new Error('pass exactly one of --lambda and --model.');
  if (paths.length > 0 && (options.model === undefined || options.parts !== undefined))
    throw new Error('a file holds the predictors of --model, and does not go with --lambda or --parts.');
  checkFiles(paths, options);
  const { count, seed = randomInt(2 ** 32), out } = options;
  const format = formatOf(options);
  const applied = options.model === undefined ? undefined : await readModel(options.model, options.extrapolate);
  const model = applied?.model;
  const progress = new Progress(!isFilePath(out));
  // Writing a draw takes longer than making it, and on the CPU a seed gives the same digits on every machine.
  await withEngine(options.backend, false, async (engine) => {
    const draws = new Draws(engine, seed);
    const write = (content: Content): Promise<void> =>
      writeFile(writeTable(content, format, { semicolons: true }), out);
    if (applied && paths.length > 0) {
      await withInput(paths, options, expectedBy(applied.model), progress, ({ table }) =>
        write(fromEachRow(draws, table, applied, options)),
      );
      applied.tell();
    } else {
      const lambda = model ? [] : parseLambda(options.lambda as string);
      const batch = applied?.atAverage() ?? { parts: lambda.length, lambda };
      if (model?.predictors.length)
        console.error("Drawing at the average of the fit's predictors. Give a file of predictors to draw at those.");
      await write(fromOne(draws, batch, namesFor(batch.parts, options.parts, model?.parts), count, progress)).finally(
        () => progress.stop(),
      );
    }
    console.error(
      `Drew ${counted(draws.done, 'composition')} with --seed ${seed} (${describeAdapter(engine.adapter)}).`,
    );
  });
}
