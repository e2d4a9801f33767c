import { Columns, keepTopParts, modelParts, modelPredictors, type Table } from '../table/index.js';
import { parseLambda } from './arguments.js';
import { isLargeInput, withEngine } from './engines.js';
import { expectedIn, type Input, withInput } from './input.js';
import { expectedBy, type LoadedModel, readModel } from './models.js';
import { partColumns } from './parts.js';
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

type TablePlan = Plan & { table: Table };

async function planByParameters(input: Input, options: ScoreOptions, lambda: number[] | undefined): Promise<TablePlan> {
  const { top } = options;
  const parameter = options.etaColumns === undefined ? 'lambda' : 'eta';
  const option = lambda ? '--lambda' : `--${parameter}-columns`;
  const parameterColumns = (table: Table): number[] =>
    lambda ? [] : new Columns(table).select((options.etaColumns ?? options.lambdaColumns) as string, option);
  const used = parameterColumns(input.table);
  const given = (lambda ?? used).length;
  const all = partColumns(input, options.parts, used, top === undefined ? given : undefined);
  const { table, parts } =
    top === undefined ? { table: input.table, parts: all } : await keepTopParts(input.table, all, top, input);
  if (given !== parts.length)
    throw new Error(
      `${top === undefined ? '--parts names' : '--top leaves'} ${parts.length} columns and ${option} has ${given}.`,
    );
  return {
    table,
    partNames: parts.map((column) => table.fields[column].name.trim()),
    selection: { parts, [parameter]: parameterColumns(table) },
    distributionsOf: (rows) =>
      parameter === 'eta' ? { parts: given, eta: rows.eta } : { parts: given, lambda: lambda ?? rows.lambda },
  };
}

async function planByModel(input: Input, options: ScoreOptions, model: LoadedModel): Promise<TablePlan> {
  if (options.top !== undefined && options.top !== model.parts.length - 1)
    throw new Error('--top cannot change the parts of a model. Pass it to fit.');
  const { table, parts } = await modelParts(input.table, model, options.parts);
  const selection = { parts, predictors: modelPredictors(table, model) };
  return { table, partNames: model.parts, selection, distributionsOf: model.distributionsOf };
}

export async function score(paths: string[], options: ScoreOptions): Promise<void> {
  const { parts, lambdaColumns, etaColumns } = options;
  if ([options.lambda, lambdaColumns, etaColumns, options.model].filter((source) => source !== undefined).length !== 1)
    throw new Error('pass exactly one of --lambda, --lambda-columns, --eta-columns and --model.');
  checkFiles(paths, options);
  const lambda = options.lambda === undefined ? undefined : parseLambda(options.lambda);
  const model = options.model === undefined ? undefined : await readModel(options.model);
  const named = expectedIn(parts, lambdaColumns, etaColumns);
  const expected = model ? expectedBy(model, [...named, ...model.parts]) : { expect: named };
  // With one lambda for all rows, a row takes the CPU less time than the trip to a GPU.
  await withEngine(options.backend, !lambda && isLargeInput(paths), async (engine) => {
    const summary = await withInput(paths, options, expected, new Progress(!isFilePath(options.out)), async (input) => {
      const { table, ...plan } = await (model
        ? planByModel(input, options, model)
        : planByParameters(input, options, lambda));
      const scores = new ScoreSummary(table, plan.selection.parts ?? []);
      await rewrite({ ...input, table }, engine, plan, 'logLikelihood', options, scores.add);
      return scores;
    });
    console.error(summary.describe(engine.adapter));
  });
}
