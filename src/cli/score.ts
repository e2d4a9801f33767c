import {
  Columns,
  collectData,
  heldBlocks,
  keepTopParts,
  modelParts,
  modelPredictors,
  type Table,
} from '../table/index.js';
import { parseLambda } from './arguments.js';
import { isLargeInput, withEngine } from './engines.js';
import { expectedIn, type Input, withInput } from './input.js';
import { AppliedModel, expectedBy, readModel, regression } from './models.js';
import { partColumns } from './parts.js';
import { isFilePath } from './paths.js';
import { Progress } from './progress.js';
import { calculatorFor } from './result-threads.js';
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
    source: { parts: given, lambda },
  };
}

async function planByModel(input: Input, options: ScoreOptions, applied: AppliedModel): Promise<TablePlan> {
  const { model } = applied;
  if (options.top !== undefined && options.top !== model.parts.length - 1)
    throw new Error('--top cannot change the parts of a model. Pass it to fit.');
  const { table, parts } = await modelParts(input.table, model, options.parts);
  return {
    table,
    partNames: model.parts,
    selection: { parts, predictors: modelPredictors(table, model) },
    source: applied,
  };
}

/** Fits the table's own mean in a pass of its own. A pipe cannot be read twice, so its rows are held. */
async function planByOwnMean(input: Input, options: ScoreOptions): Promise<TablePlan> {
  const { top, onInvalid } = options;
  const parts = partColumns(input, options.parts, []);
  const own = input.reopen ? input.table : { ...input.table, blocks: await heldBlocks(input.table) };
  const firstPass = { ...((await input.reopen?.()) ?? own), notes: [], noteDetails: [] };
  const data = await collectData(firstPass, { parts, top, onInvalid: onInvalid === 'stop' ? 'stop' : 'skip' });
  const library = await regression();
  const model = await library.fit(data, { close: true, covariance: false });
  const kept = top === undefined ? { table: own, parts } : await keepTopParts(own, parts, top, input);
  return {
    table: kept.table,
    partNames: model.parts,
    selection: { parts: kept.parts },
    source: new AppliedModel(library, model),
  };
}

export async function score(paths: string[], options: ScoreOptions): Promise<void> {
  const { parts, lambdaColumns, etaColumns } = options;
  const hasParameters = (options.lambda ?? lambdaColumns ?? etaColumns) !== undefined;
  if ([options.lambda, lambdaColumns, etaColumns, options.model].filter((source) => source !== undefined).length > 1)
    throw new Error('pass at most one of --lambda, --lambda-columns, --eta-columns and --model.');
  if (hasParameters && options.outputs?.includes('interval'))
    throw new Error('--outputs interval needs a fitted model, as given parameters have no error.');
  checkFiles(paths, options);
  const lambda = options.lambda === undefined ? undefined : parseLambda(options.lambda);
  const applied = options.model === undefined ? undefined : await readModel(options.model, options.extrapolate);
  const named = expectedIn(parts, lambdaColumns, etaColumns);
  const expected = applied ? expectedBy(applied.model, [...named, ...applied.model.parts]) : { expect: named };
  const planFor = (input: Input): Promise<TablePlan> =>
    applied
      ? planByModel(input, options, applied)
      : hasParameters
        ? planByParameters(input, options, lambda)
        : planByOwnMean(input, options);
  const yardstick = applied?.model.outliers
    ? 'the fitted rows'
    : applied || hasParameters
      ? "the CC's own spread"
      : "the table's own mean and spread";
  // With one lambda for all rows, a row takes the CPU less time than the trip to a GPU.
  await withEngine(options.backend, !lambda && isLargeInput(paths), async (engine) => {
    const calculator = calculatorFor(engine, paths, lambda !== undefined || !(applied || hasParameters));
    const summary = await withInput(paths, options, expected, new Progress(!isFilePath(options.out)), async (input) => {
      const { table, ...plan } = await planFor(input);
      const scores = new ScoreSummary(table, plan.selection.parts ?? [], plan.partNames);
      await rewrite({ ...input, table }, calculator, plan, 'logLikelihood', options, scores.add);
      return scores;
    });
    console.error(summary.describe(engine.adapter, yardstick));
    applied?.tell();
  });
}
