// From the options of fit and a table to the library's data and options.
import type { Column, Data, FitOptions } from '../regression/index.js';
import { Columns, collectData, numericColumns, RowPlaces } from '../table/index.js';
import { quoted } from '../util/wording.js';
import type { Input } from './input.js';
import { partColumns } from './parts.js';
import type { TableOptions } from './rewrite.js';

export interface DataOptions extends TableOptions {
  parts?: string;
  predictors?: string;
  formula?: string;
  categorical?: string;
  /** Each predictor with its level. */
  baseline?: [string, string][];
  weights?: string;
  cluster?: string;
  reference?: string;
}

/** A predictor as a formula names it, which need not be in the letter case of its column. */
export interface Named {
  name: string;
  categorical: boolean;
}

/** The last part by default. `other` is no column of the file. */
function referenceIn({ parts }: Data, { table }: Input, name: string | undefined): string {
  if (name === undefined || parts.includes(name)) return name ?? parts[parts.length - 1];
  const reference = table.fields[new Columns(table).find(name, '--reference')].name.trim();
  if (!parts.includes(reference)) throw new Error('--reference must be one of --parts.');
  return reference;
}

export async function readData(
  input: Input,
  options: DataOptions,
  inFormula: Named[] | undefined,
): Promise<{ data: Data; places: RowPlaces; options: FitOptions }> {
  const { table } = input;
  const columns = new Columns(table);
  const nameOf = (column: number): string => table.fields[column].name.trim();
  const listed = (option: 'predictors' | 'categorical'): number[] =>
    options[option] === undefined ? [] : columns.select(options[option], `--${option}`);
  const single = (option: 'weights' | 'cluster'): number[] =>
    options[option] === undefined ? [] : [columns.find(options[option], `--${option}`)];
  const role = inFormula ? '--formula' : '--predictors';
  const predictors =
    inFormula?.map((named) => ({ ...named, column: columns.find(named.name, role) })) ??
    listed('predictors').map((column) => ({ name: nameOf(column), categorical: false, column }));
  const baselines = new Map(options.baseline?.map(([name, level]) => [columns.find(name, '--baseline'), level]));
  const [used, weights, cluster] = [predictors.map(({ column }) => column), single('weights'), single('cluster')];
  const parts = partColumns(input, options.parts, [...used, ...weights, ...cluster]);

  const refuse = (faulty: number[], problem: string): void => {
    if (faulty.length > 0) throw new Error(`the column ${quoted(table.fields[faulty[0]].name)} ${problem}.`);
  };
  const unused = (some: number[]): number[] => some.filter((column) => !used.includes(column));
  refuse(
    used.filter((column) => parts.includes(column)),
    `is in both --parts and ${role}`,
  );
  refuse(
    cluster.filter((column) => parts.includes(column)),
    'is in both --parts and --cluster',
  );
  refuse(unused(listed('categorical')), `is in --categorical and not in ${role}`);
  refuse(unused([...baselines.keys()]), `is in --baseline and not in ${role}`);

  const categorical = [...listed('categorical'), ...predictors.flatMap((own) => (own.categorical ? own.column : []))];
  // A column of numbers that has a baseline is one of levels.
  categorical.push(...numericColumns(table, [...baselines.keys()]));
  input.tell();
  const places = new RowPlaces(table);
  const { predictorOrder, ...collected } = await collectData(table, {
    parts,
    predictors: [...new Set(used)],
    categorical,
    clusters: cluster[0],
    weights: weights[0],
    top: options.top,
    onInvalid: options.onInvalid === 'stop' ? 'stop' : 'skip',
    places,
  });
  const valuesOf = (column: number): Column => collected.predictors?.[nameOf(column)] as Column;
  return {
    data: {
      ...collected,
      predictors: Object.fromEntries(predictors.map(({ name, column }) => [name, valuesOf(column)])),
      predictorOrder: predictors.map(({ name }) => name),
    },
    places,
    options: {
      formula: options.formula,
      reference: referenceIn(collected, input, options.reference),
      categorical: predictors.flatMap(({ name, column }) => (categorical.includes(column) ? name : [])),
      baselines: Object.fromEntries(
        predictors.flatMap(({ name, column }) =>
          baselines.has(column) ? [[name, baselines.get(column) as string]] : [],
        ),
      ),
    },
  };
}
