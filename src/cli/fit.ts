import type { Data, Fit } from '../regression/index.js';
import { type CollectOptions, Columns, collectData, writeTable } from '../table/index.js';
import { counted, quoted } from '../util/wording.js';
import { parseRidge } from './arguments.js';
import { withEngine } from './engines.js';
import { adviceOn, coefficientTable, jsonOf, summaryOf } from './fit-report.js';
import { extensionOf, formatOf, namedFormat } from './formats.js';
import { expectedIn, type Input, withInput } from './input.js';
import { regression } from './models.js';
import { partColumns } from './parts.js';
import { Progress } from './progress.js';
import { checkFiles, type TableOptions } from './rewrite.js';
import { writeFile } from './write-file.js';

/** Shares from which it pays to open a GPU and compile for it. */
const GPU_VALUES = 2 ** 20;

export interface FitCommandOptions extends TableOptions {
  parts?: string;
  predictors?: string;
  categorical?: string;
  weights?: string;
  frequencyWeights?: boolean;
  reference?: string;
  ridge: string;
  save?: string;
  plot?: string;
  json?: boolean;
}

function select(input: Input, options: FitCommandOptions): CollectOptions {
  const columns = new Columns(input.table);
  const [predictors, categorical] = (['predictors', 'categorical'] as const).map((name) =>
    options[name] === undefined ? [] : columns.select(options[name], `--${name}`),
  );
  const weights = options.weights === undefined ? undefined : columns.find(options.weights, '--weights');
  const parts = partColumns(input, options.parts, weights === undefined ? predictors : [...predictors, weights]);
  const refuse = (column: number | undefined, problem: string): void => {
    if (column !== undefined) throw new Error(`the column ${quoted(input.table.fields[column].name)} ${problem}.`);
  };
  refuse(
    predictors.find((column) => parts.includes(column)),
    'is in both --parts and --predictors',
  );
  refuse(
    categorical.find((column) => !predictors.includes(column)),
    'is in --categorical and not in --predictors',
  );
  return {
    parts,
    predictors,
    categorical,
    weights,
    top: options.top,
    onInvalid: options.onInvalid === 'stop' ? 'stop' : 'skip',
  };
}

/** The last part by default. `other` is no column of the file. */
function referenceIn({ parts }: Data, { table }: Input, name: string | undefined): string {
  if (name === undefined || parts.includes(name)) return name ?? parts[parts.length - 1];
  const reference = table.fields[new Columns(table).find(name, '--reference')].name.trim();
  if (!parts.includes(reference)) throw new Error('--reference must be one of --parts.');
  return reference;
}

/** Said before the fit, as a column that was taken for text can make it long. */
function describe({ parts, x, predictors = {} }: Data): string {
  const categorical = Object.entries(predictors).flatMap(([name, column]) =>
    Array.isArray(column) ? ` ${quoted(name)} has ${new Set(column).size} levels.` : [],
  );
  return `Fitting ${counted(x.length / parts.length, 'row')} of ${parts.length} parts, each closed to sum to 1.${categorical.join('')}`;
}

function reporterFor(options: FitCommandOptions): (fit: Fit) => Parameters<typeof writeFile>[0] {
  if (options.json && options.format) throw new Error('pass only one of --json and --format.');
  if (options.json || (!options.format && extensionOf(options.out) === 'json')) return (fit) => [jsonOf(fit)];
  const format = formatOf(options);
  return namedFormat(options) ? (fit) => writeTable(coefficientTable(fit), format) : (fit) => [summaryOf(fit)];
}

export async function fitTable(paths: string[], options: FitCommandOptions): Promise<void> {
  const { save, plot, frequencyWeights } = options;
  const ridge = parseRidge(options.ridge);
  if (frequencyWeights && options.weights === undefined) throw new Error('--frequency-weights needs --weights.');
  if (plot !== undefined && extensionOf(plot) !== 'svg')
    throw new Error('--plot draws SVG, so its name must end in .svg.');
  checkFiles(paths, options, { '--save': save, '--plot': plot });
  const report = reporterFor(options);
  const expected = { expect: expectedIn(options.parts, options.predictors, options.weights) };
  const { data, reference, name, categorical } = await withInput(
    paths,
    options,
    expected,
    new Progress(false),
    async (input) => {
      const selection = select(input, options);
      input.tell();
      const collected = await collectData(input.table, selection);
      const categorical = selection.categorical?.map((column) => input.table.fields[column].name.trim());
      return {
        categorical,
        data: collected,
        reference: referenceIn(collected, input, options.reference),
        name: input.table.name,
      };
    },
  );
  console.error(describe(data));
  const { fit, predict, saveModel } = await regression();
  const result = await withEngine(options.backend, data.x.length >= GPU_VALUES, (engine) =>
    fit(data, { close: true, categorical, engine, reference, ridge, frequencyWeights }).catch((error: Error) => {
      throw new Error(`${name}: ${error.message.replace(/^The /, 'the ')}`);
    }),
  );
  if (save !== undefined) await writeFile([saveModel(result)], save);
  if (plot !== undefined)
    await writeFile([await (await import('./fit-plot.js')).plotOf(data, (some) => predict(result, some))], plot);
  await writeFile(report(result), options.out);
  for (const note of [...result.notes, ...adviceOn(result)]) console.error(note);
}
