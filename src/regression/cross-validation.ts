import { scatter } from '../util/scatter.js';
import type { Context } from './context.js';
import { ColumnError } from './errors.js';
import { estimate } from './estimate.js';
import { predict } from './predict.js';
import { type Prepared, prepare } from './prepare.js';
import { meanShares } from './rows.js';
import type { Column, CrossValidation, Data, FitOptions, Model } from './types.js';
import { indicesWhere, sumOf } from './vectors.js';

/** Each row's fold. Folds are of even size, keep clusters whole, and are the same on every run. */
export function foldsOf({ rows: { length, clusters } }: Prepared, folds: number): Int32Array {
  const count = clusters ? clusters.reduce((most, cluster) => Math.max(most, cluster + 1), 0) : length;
  if (folds > count)
    throw new RangeError(
      `folds must be at most the number of ${clusters ? 'clusters' : 'rows'}, ${count}; got ${folds}.`,
    );
  const ofUnit = new Int32Array(count);
  for (const [i, unit] of indicesWhere(count, () => true)
    .sort((a, b) => scatter(a) - scatter(b))
    .entries())
    ofUnit[unit] = i % folds;
  return clusters ? clusters.map((cluster) => ofUnit[cluster]) : ofUnit;
}

/** The rows among these whose levels the model has seen. */
function predictable(model: Model, { design, values }: Prepared, rows: Int32Array): Int32Array {
  const seen = model.predictors.map(({ levels }, i) => {
    const own = new Set(levels);
    return design.predictors[i].levels?.map((level) => own.has(level));
  });
  return rows.filter((row) => seen.every((isSeen, i) => !isSeen || isSeen[values[i][row]]));
}

/** Each fold is predicted as new rows are. A row with a level that the other folds lack gets their plain mean. */
export async function crossValidate(
  data: Data,
  prepared: Prepared,
  foldOf: Int32Array,
  options: FitOptions,
  context: Context,
): Promise<CrossValidation> {
  const { kept, weightScale } = prepared;
  const { parts, x, weights, length } = prepared.rows;
  const folds = options.folds as number;
  let [error, plainMeanError] = [0, 0];
  const errorOf = (row: number, mean: Float64Array, start: number): number => {
    let sum = 0;
    for (let part = 0; part < parts; part++) sum += Math.abs(x[row * parts + part] - mean[start + part]);
    return weights[row] * sum;
  };
  for (let fold = 0; fold < folds; fold++) {
    const others = new Float64Array(data.x.length / parts);
    for (let row = 0; row < length; row++) others[kept[row]] = foldOf[row] === fold ? 0 : weights[row] * weightScale;
    let training: Prepared;
    try {
      // Without a ridge the baselines change no prediction, and a fold may lack one.
      training = prepare(
        { ...data, weights: others, clusters: undefined },
        {
          ...options,
          baselines: undefined,
          categorical: prepared.design.predictors.flatMap(({ name, levels }) => (levels ? name : [])),
        },
      );
    } catch (cause) {
      if (!(cause instanceof ColumnError)) throw cause;
      throw new ColumnError(
        cause.column,
        undefined,
        `cannot be cross-validated in ${folds} folds. Without one of them, it ${cause.problem}`,
      );
    }
    const { model } = await estimate(data.parts, training, options, context);
    const [heldOut, plain] = [indicesWhere(length, (row) => foldOf[row] === fold), meanShares(training.rows)];
    const rows = predictable(model, prepared, heldOut);
    const columns = model.predictors.map(({ name }) => [
      name,
      Array.from(rows, (row) => data.predictors?.[name][kept[row]]) as Column,
    ]);
    const { mean } = await predict(model, { predictors: Object.fromEntries(columns) }, { signal: options.signal });
    const plainError = sumOf(Float64Array.from(heldOut, (row) => errorOf(row, plain, 0)));
    plainMeanError += plainError;
    error += plainError;
    for (const [i, row] of rows.entries())
      error += errorOf(row, mean, columns.length > 0 ? i * parts : 0) - errorOf(row, plain, 0);
  }
  const shares = parts * sumOf(weights);
  return { folds, error: error / shares, plainMeanError: plainMeanError / shares };
}
