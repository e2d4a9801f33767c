import { type Fit, fit, predict, residuals, saveModel } from 'continuous-categorical/regression';
import {
  addColumns,
  type Content,
  collectData,
  modelPredictors,
  numericColumns,
  type Table,
  writeTable,
} from 'continuous-categorical/table';
import { showCount } from '../ui/format.js';
import type { Report } from '../ui/worker-side.js';
import { openSource } from './open.js';
import { Tally } from './tally.js';
import type { Choice, Scores, Source } from './types.js';

/** As the reference, a rare part would drown every other part's coefficients in its own uncertainty. */
function largestPart(parts: readonly string[], x: Float64Array): string {
  const totals = new Float64Array(parts.length);
  for (let at = 0; at < x.length; at++) totals[at % parts.length] += x[at];
  return parts[totals.indexOf(totals.reduce((a, b) => Math.max(a, b)))];
}

async function fitTable(table: Table, choice: Choice, report: Report): Promise<Fit> {
  const { parts, predictors, categorical, ridge, skipInvalid } = choice;
  const data = await collectData(table, { parts, predictors, categorical, onInvalid: skipInvalid ? 'skip' : 'stop' });
  report(`Fitting ${showCount(data.x.length / parts.length)} rows of ${showCount(parts.length)} parts…`);
  return fit(data, { close: true, ridge, reference: largestPart(data.parts, data.x) });
}

/** The column of text whose first rows differ the most and, of equals, the one that reads most like names. */
function labelColumnOf(table: Table): number | undefined {
  const numeric = new Set(numericColumns(table));
  const ranked = [...table.fields.keys()]
    .filter((column) => !numeric.has(column))
    .map((column) => {
      const cells = Array.from(table.preview.columns[column].slice(0, 200), (cell) => String(cell ?? ''));
      return { column, distinct: new Set(cells).size, wordy: cells.filter((cell) => /\p{L}{3}/u.test(cell)).length };
    })
    .sort((a, b) => b.distinct - a.distinct || b.wordy - a.wordy);
  return ranked[0]?.distinct > 1 ? ranked[0].column : undefined;
}

/** The table with each row's log-likelihood and fitted shares, which also go to the tally as it is read. */
function scoredTable(table: Table, model: Fit, choice: Choice, tally: Tally): Content {
  const onInvalid = choice.skipInvalid ? 'keep' : 'stop';
  const selection = { parts: choice.parts, predictors: modelPredictors(table, model), onInvalid } as const;
  const names = ['log_likelihood', ...model.parts.map((part) => `mean_${part}`)];
  return addColumns(table, selection, names, async (rows) => {
    const data = { x: rows.x, predictors: rows.predictors };
    const { mean, logLikelihood = [] } = await predict(model, data, { close: true });
    const standardisedResiduals = await residuals(model, data, { close: true, type: 'standardised' });
    tally.add(rows, { mean, logLikelihood, standardisedResiduals });
    return [logLikelihood, mean];
  });
}

/** Reads the file twice, so that only the chosen columns are ever held whole. */
export async function fitAndScore(source: Source, choice: Choice, report: Report): Promise<Scores> {
  const model = await fitTable((await openSource(source, 'Reading', report)).table, choice, report);
  const { table } = await openSource(source, 'Scoring', report);
  const labelColumn = labelColumnOf(table);
  const tally = new Tally(model, labelColumn);
  const pieces: Blob[] = [];
  const scored = scoredTable(table, model, choice, tally);
  for await (const piece of writeTable(scored, 'csv', { semicolons: true })) pieces.push(new Blob([piece]));
  return {
    rows: model.rows,
    parts: model.parts.length,
    logLikelihood: tally.logLikelihood,
    relativeSpread: tally.relativeSpread,
    reference: model.reference,
    coefficients: model.coefficients,
    labelName: labelColumn === undefined ? undefined : table.fields[labelColumn].name.trim() || 'Name',
    leastLikely: tally.leastLikely,
    plotted: tally.plotted,
    notes: [...table.notes, ...model.notes],
    csv: new Blob(pieces, { type: 'text/csv' }),
    model: saveModel(model),
  };
}
