// The first pass over the table, which collects the chosen columns and fits them.
import { ColumnError, type Data, type Fit, fit, formulaPredictors } from 'continuous-categorical/regression';
import { Columns, collectData, RowPlaces, type Table } from 'continuous-categorical/table';
import { showCount } from '../ui/format.js';
import type { Report } from '../ui/worker-side.js';
import type { Choice } from './types.js';

export interface Fitted {
  model: Fit;
  data: Data;
  /** The place and the cause of each row that was left out. */
  badRows: string[];
}

/** As the reference, a rare part would drown every other part's coefficients in its own uncertainty. */
function largestPart(parts: readonly string[], x: Float64Array): string {
  const totals = new Float64Array(parts.length);
  for (let at = 0; at < x.length; at++) totals[at % parts.length] += x[at];
  return parts[totals.indexOf(totals.reduce((a, b) => Math.max(a, b)))];
}

function predictorsOf(table: Table, choice: Choice): { name: string; column: number; categorical: boolean }[] {
  const columns = new Columns(table);
  const named =
    choice.formula === undefined
      ? choice.predictors.map((column) => ({ name: table.fields[column].name.trim(), column, categorical: false }))
      : formulaPredictors(choice.formula).map((own) => ({ ...own, column: columns.find(own.name, 'the formula') }));
  return named.map((own) => ({ ...own, categorical: own.categorical || choice.categorical.includes(own.column) }));
}

export async function fitTable(table: Table, choice: Choice, report: Report): Promise<Fitted> {
  const { parts, cluster, top, formula, link, ridge, skipInvalid } = choice;
  const predictors = predictorsOf(table, choice);
  const categorical = predictors.filter((predictor) => predictor.categorical);
  const twice = [...predictors.map(({ column }) => column), cluster].find((column) => parts.includes(column ?? -1));
  if (twice !== undefined)
    throw new Error(`${table.fields[twice].name} is ticked as a part, so it cannot be in “Formula” or “Clusters” too.`);
  const badRows: string[] = [];
  const places = new RowPlaces(table);
  const collected = await collectData(table, {
    parts,
    predictors: predictors.map(({ column }) => column),
    categorical: categorical.map(({ column }) => column),
    clusters: cluster,
    top,
    onInvalid: skipInvalid ? 'skip' : 'stop',
    onInvalidRow: (problem) => badRows.push(problem),
    places,
  });
  // A formula need not spell a name in the letter case of its column.
  const values = predictors.map(({ name, column }) => [name, collected.predictors?.[table.fields[column].name.trim()]]);
  const data = {
    ...collected,
    predictors: Object.fromEntries(values),
    predictorOrder: predictors.map(({ name }) => name),
  };
  report(`Fitting ${showCount(data.x.length / data.parts.length)} rows of ${showCount(data.parts.length)} parts…`);
  const model = await fit(data, {
    close: true,
    formula,
    link,
    ridge,
    categorical: categorical.map(({ name }) => name),
    reference: largestPart(data.parts, data.x),
  }).catch((error) => {
    if (!(error instanceof ColumnError) || error.row === undefined) throw error;
    throw new Error(`${places.placeOf(error.row)}: the column ${JSON.stringify(error.column)} ${error.problem}.`);
  });
  return { model, data, badRows };
}
