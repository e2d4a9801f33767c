import type { ColumnError, Data, Fit, Link } from '../regression/index.js';
import { type RowPlaces, writeTable } from '../table/index.js';
import { counted, quoted } from '../util/wording.js';
import { parseRidge } from './arguments.js';
import { withEngine } from './engines.js';
import { type DataOptions, readData } from './fit-data.js';
import { adviceOn, jsonOf, resultTable, summaryOf } from './fit-report.js';
import { extensionOf, formatOf, namedFormat } from './formats.js';
import { expectedIn, withInput } from './input.js';
import { regression } from './models.js';
import { Progress } from './progress.js';
import { checkFiles } from './rewrite.js';
import { writeFile } from './write-file.js';

export interface FitCommandOptions extends DataOptions {
  link: Link;
  frequencyWeights?: boolean;
  ridge: string;
  folds?: number;
  coefficients?: boolean;
  save?: string;
  plot?: string;
  json?: boolean;
}

function describeData({ parts, x }: Data): string {
  return `Fitting ${counted(x.length / parts.length, 'row')} of ${parts.length} parts, each closed to sum to 1.`;
}

/** How each column of text was taken, as that decides what its effects mean. */
function describePredictors({ predictors }: Fit): string[] {
  return predictors.flatMap(({ name, levels, date }) =>
    levels
      ? `${quoted(name)} has ${levels.length} levels.`
      : date
        ? `${quoted(name)} holds dates, which count in days.`
        : [],
  );
}

/** The library's message in the command's terms. */
function faultIn(file: string, places: RowPlaces, { cluster }: FitCommandOptions, error: Error): Error {
  const { name, column, row, problem } = error as ColumnError;
  if (name !== 'ColumnError')
    return new Error(`${file}: ${error.message.replace(/^The /, 'the ').replace(/^folds/, '--folds')}`);
  const place = row === undefined ? file : places.placeOf(row);
  return new Error(`${place}: the column ${quoted(column === 'clusters' ? (cluster ?? column) : column)} ${problem}.`);
}

function reporterFor(options: FitCommandOptions): (fit: Fit) => Parameters<typeof writeFile>[0] {
  const { coefficients = false } = options;
  if (options.json && options.format) throw new Error('pass only one of --json and --format.');
  if (options.json || (!options.format && extensionOf(options.out) === 'json')) return (fit) => [jsonOf(fit)];
  const format = formatOf(options);
  return namedFormat(options)
    ? (fit) => writeTable(resultTable(fit, coefficients), format)
    : (fit) => [summaryOf(fit, coefficients)];
}

function checkOptions(paths: string[], options: FitCommandOptions): void {
  const { save, plot } = options;
  if (options.frequencyWeights && options.weights === undefined)
    throw new Error('--frequency-weights needs --weights.');
  if (options.formula !== undefined && options.predictors !== undefined)
    throw new Error('pass only one of --predictors and --formula.');
  if (plot !== undefined && extensionOf(plot) !== 'svg')
    throw new Error('--plot draws SVG, so its name must end in .svg.');
  checkFiles(paths, options, { '--save': save, '--plot': plot });
}

export async function fitTable(paths: string[], options: FitCommandOptions): Promise<void> {
  const { save, plot, link, folds, frequencyWeights, formula } = options;
  const ridge = parseRidge(options.ridge);
  checkOptions(paths, options);
  const report = reporterFor(options);
  const { fit, formulaPredictors, predict, saveModel } = await regression();
  const named = formula === undefined ? undefined : formulaPredictors(formula);
  const expect = [
    ...expectedIn(options.parts, options.predictors, options.weights, options.cluster),
    ...(named ?? []).map(({ name }) => name),
  ];
  const { data, file, ...read } = await withInput(paths, options, { expect }, new Progress(false), async (input) => ({
    ...(await readData(input, options, named)),
    file: input.table.name,
  }));
  console.error(describeData(data));
  const settings = {
    ...read.options,
    close: true,
    link,
    ridge,
    folds,
    frequencyWeights,
    covariance: options.coefficients,
  };
  // The engine has too small a share of a fit's time for a GPU to pay.
  const result = await withEngine(options.backend, false, (engine) =>
    fit(data, { ...settings, engine }).catch((error: Error) => {
      throw faultIn(file, read.places, options, error);
    }),
  );
  for (const line of describePredictors(result)) console.error(line);
  if (save !== undefined) await writeFile([saveModel(result)], save);
  if (plot !== undefined)
    await writeFile(
      [await (await import('./fit-plot.js')).plotOf(result, data, (some) => predict(result, some))],
      plot,
    );
  await writeFile(report(result), options.out);
  for (const note of [...result.notes, ...(options.coefficients ? adviceOn(result) : [])]) console.error(note);
}
