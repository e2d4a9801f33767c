import { Columns, modelPredictors } from '../table/index.js';
import { parseLambda } from './arguments.js';
import { isLargeFile, withEngine } from './engines.js';
import { expectedIn, type Input, withInput } from './input.js';
import { type LoadedModel, predictorNames, readModel } from './models.js';
import { partColumns, partColumnsFor } from './parts.js';
import { isFilePath } from './paths.js';
import { Progress } from './progress.js';
import { checkFiles, type Plan, rewrite, type TableOptions } from './rewrite.js';
import { ScoreSummary } from './score-summary.js';

export interface ScoreOptions extends TableOptions {
  parts?: string;
  lambda?: string;
  lambdaColumns?: string;
  etaColumns?: string;
}

function planByParameters(input: Input, options: ScoreOptions, lambda: number[] | undefined): Plan {
  const { table } = input;
  const parameter = options.etaColumns === undefined ? 'lambda' : 'eta';
  const option = lambda ? '--lambda' : `--${parameter}-columns`;
  const columns = lambda
    ? []
    : new Columns(table).select((options.etaColumns ?? options.lambdaColumns) as string, option);
  const given = (lambda ?? columns).length;
  const parts = partColumns(input, options.parts, columns, given);
  if (given !== parts.length) throw new Error(`--parts names ${parts.length} columns and ${option} has ${given}.`);
  return {
    partNames: parts.map((column) => table.fields[column].name.trim()),
    selection: { parts, [parameter]: columns },
    distributionsOf: (rows) =>
      parameter === 'eta' ? { parts: given, eta: rows.eta } : { parts: given, lambda: lambda ?? rows.lambda },
  };
}

function planByModel({ table }: Input, options: ScoreOptions, model: LoadedModel): Plan {
  const selection = { parts: partColumnsFor(model, table, options.parts), predictors: modelPredictors(table, model) };
  return { partNames: model.parts, selection, distributionsOf: model.distributionsOf };
}

export async function score(path: string, options: ScoreOptions): Promise<void> {
  const { parts, lambdaColumns, etaColumns } = options;
  if ([options.lambda, lambdaColumns, etaColumns, options.model].filter((source) => source !== undefined).length !== 1)
    throw new Error('pass exactly one of --lambda, --lambda-columns, --eta-columns and --model.');
  checkFiles(path, options);
  const lambda = options.lambda === undefined ? undefined : parseLambda(options.lambda);
  const model = options.model === undefined ? undefined : await readModel(options.model);
  const expected = [
    ...expectedIn(parts, lambdaColumns, etaColumns),
    ...(model ? [...model.parts, ...predictorNames(model)] : []),
  ];
  // With one lambda for all rows, a row takes the CPU less time than the trip to a GPU.
  await withEngine(options.backend, !lambda && isLargeFile(path), async (engine) => {
    const summary = await withInput(path, options, expected, new Progress(!isFilePath(options.out)), async (input) => {
      const plan = model ? planByModel(input, options, model) : planByParameters(input, options, lambda);
      const scores = new ScoreSummary(input.table, plan.selection.parts ?? []);
      await rewrite(input, engine, plan, 'logLikelihood', options, scores.add);
      return scores;
    });
    console.error(summary.describe(engine.adapter));
  });
}
