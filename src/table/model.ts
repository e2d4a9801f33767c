import type { Model } from '../regression/index.js';
import { Columns } from './columns.js';
import type { PredictorColumn, Table } from './types.js';

/** A model's predictors, found in the table by name. */
export function modelPredictors(table: Table, { predictors }: Model): PredictorColumn[] {
  const columns = new Columns(table);
  return predictors.map(({ name, levels }) => ({
    name,
    column: columns.find(name, "the model's predictors"),
    kind: levels ?? 'numbers',
  }));
}
