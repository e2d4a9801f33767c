// The values of the added columns for a block of rows.
import type { Distributions, Engine, FloatArray } from '../index.js';
import type { ColumnError, Outliers } from '../regression/index.js';
import type { Rows, Table } from '../table/index.js';
import { quoted } from '../util/wording.js';
import { AppliedModel, regression } from './models.js';
import { isOfEngine, type Output } from './outputs.js';
import { widened } from './precision.js';

/** The summary names so many rows. */
export const MOST_UNUSUAL = 5;

/** Where each row's distribution comes from: a model, one lambda for all rows, or the rows' own parameters. */
export type Source = AppliedModel | { parts: number; lambda: number[] | undefined };

/** What the results are computed from. */
export type Values = Pick<Rows, 'length' | 'x' | 'lambda' | 'eta' | 'predictors'>;

export interface Results {
  /** For each output in turn; two for an interval. */
  values: Float64Array[];
  /** For rows with shares: of the most unusual, or of all if they are among the outputs. */
  outliers: Outliers | undefined;
}

/** Runs work on rows, and words a model's refusal of a predictor's value in the file's terms. */
export async function placingFaults<Result>(table: Table, rows: Rows, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const { name, row, column, problem } = error as ColumnError;
    if (name !== 'ColumnError' || row === undefined) throw error;
    throw new Error(`${table.place(rows.block, rows.indices?.[row] ?? row)}: ${quoted(column)} ${problem}.`);
  }
}

function distributionsOf(source: Source, rows: Values, hasShares: boolean): Distributions {
  // Without predictors one row of parameters serves all rows of shares, and is solved once.
  if (source instanceof AppliedModel)
    return hasShares && source.model.predictors.length === 0 ? source.atAverage() : source.distributionsOf(rows);
  const { parts, lambda = rows.lambda } = source;
  return rows.eta.length > 0 ? { parts, eta: rows.eta } : { parts, lambda };
}

/**
 * They come from the same pass as the likelihood, unless one row's serve for all. A model of format version 1 has only its
 * distributions to go by.
 */
function momentsForOutliers(source: Source): ('mean' | 'variance')[] {
  if (source instanceof AppliedModel) return source.model.outliers ? ['mean'] : ['mean', 'variance'];
  return source.lambda ? [] : ['mean', 'variance'];
}

export async function resultsFor(
  rows: Values,
  hasShares: boolean,
  source: Source,
  outputs: Output[],
  engine: Engine<FloatArray>,
): Promise<Results> {
  const applied = source instanceof AppliedModel ? source : undefined;
  // Under the logit link a mean needs no logits, which take many times as long to find.
  const predicts = outputs.includes('interval') || (applied?.model.link === 'logit' && outputs.includes('mean'));
  const prediction = predicts ? await applied?.predict(rows, outputs.includes('interval')) : undefined;
  const evaluated = outputs.filter(isOfEngine).filter((output) => output !== 'mean' || !prediction);
  const batch =
    evaluated.length > 0 ? { ...distributionsOf(source, rows, hasShares), ...(hasShares && { x: rows.x }) } : undefined;
  const moments = hasShares ? momentsForOutliers(source) : [];
  const results = batch && (await engine.evaluate(batch, [...new Set([...evaluated, ...moments])], { close: true }));

  let outliers: Outliers | undefined;
  if (hasShares && batch) {
    const top = outputs.includes('outlierScore') || outputs.includes('outlierP') ? undefined : MOST_UNUSUAL;
    const options = { close: true, engine, top, moments: moments.length > 0 ? results : undefined };
    outliers = await (applied?.model.outliers
      ? applied.outliersOf(rows, options)
      : (await regression()).distributionOutliers(batch, options));
  }
  const others = {
    interval: [prediction?.lower, prediction?.upper],
    outlierScore: [outliers?.score],
    outlierP: [outliers?.p],
  };
  const values = outputs.flatMap(
    (output) =>
      (isOfEngine(output) ? (output === 'mean' && prediction?.mean) || results?.[output] : others[output]) as
        | FloatArray[]
        | FloatArray,
  );
  return { values: values.map(widened), outliers };
}
