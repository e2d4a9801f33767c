import { plottedShares } from 'continuous-categorical/plot';
import { type Fit, type Outliers, outliers, predict, saveModel } from 'continuous-categorical/regression';
import {
  addColumns,
  type Content,
  type Field,
  modelParts,
  modelPredictors,
  type Rows,
  rowNamer,
  type Table,
  writeTable,
} from 'continuous-categorical/table';
import type { Report } from '../ui/worker-side.js';
import { fitTable } from './fitting.js';
import { openSource } from './open.js';
import type { Choice, Scores, Source, UnusualRow } from './types.js';
import { notesInPage } from './wording.js';

const MOST_UNUSUAL = 100;
const PLOTTED_PARTS = 6;

async function csvOf(content: Content): Promise<Blob> {
  const pieces: Blob[] = [];
  for await (const piece of writeTable(content, 'csv', { semicolons: true })) pieces.push(new Blob([piece]));
  return new Blob(pieces, { type: 'text/csv' });
}

/** Effects or coefficients as a table, with the decimal mark of the one that they came from. */
function tableOf<Entry extends { part: string; term: string }>(
  entries: Entry[],
  numbers: (keyof Entry & string)[],
  source: Table,
): Content {
  const keys: (keyof Entry & string)[] = ['part', 'term', ...numbers];
  const notation = source.fields.find((field) => field.notation)?.notation;
  const fields = keys.map((key, i): Field => {
    return {
      name: key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      type: i < 2 ? 'text' : 'float64',
      notation,
    };
  });
  const columns = keys.map((key) => entries.map((entry) => entry[key] as string | number | null));
  return { fields, blocks: [{ length: entries.length, columns, lines: entries.map((_, row) => row + 1) }] };
}

/** The table with each row's scores and fitted shares, and its most unusual rows. */
async function scoreTable(whole: Table, model: Fit, choice: Choice): Promise<{ csv: Blob; unusual: UnusualRow[] }> {
  const { table, parts } = await modelParts(whole, model, choice.parts.map((column) => `@${column + 1}`).join());
  const nameOf = rowNamer(table, parts);
  const unusual: UnusualRow[] = [];

  function keepUnusual(rows: Rows, { score, p, part, observed, expected }: Outliers): void {
    for (let row = 0; row < rows.length; row++) {
      if (!(score[row] > (unusual[MOST_UNUSUAL - 1]?.score ?? -Infinity))) continue;
      const shares = { part: model.parts[part[row]], observed: observed[row], expected: expected[row] };
      unusual.push({ name: nameOf(rows, row), score: score[row], p: p[row], ...shares });
      unusual.sort((a, b) => b.score - a.score).splice(MOST_UNUSUAL);
    }
  }

  const onInvalid = choice.skipInvalid ? 'keep' : 'stop';
  const names = ['outlier_score', 'outlier_p', 'log_likelihood', ...model.parts.map((part) => `mean_${part}`)];
  const scored = addColumns(
    table,
    { parts, predictors: modelPredictors(table, model), onInvalid },
    names,
    async (rows) => {
      const data = { x: rows.x, predictors: rows.predictors };
      const { mean, logLikelihood = [] } = await predict(model, data, { close: true });
      const found = await outliers(model, data, { close: true, moments: { mean } });
      keepUnusual(rows, found);
      return [found.score, found.p, logLikelihood, mean];
    },
  );
  return { csv: await csvOf(scored), unusual };
}

/** Reads the file twice, so that only the chosen columns are ever held whole. */
export async function fitAndScore(source: Source, choice: Choice, report: Report): Promise<Scores> {
  const { table } = await openSource(source, 'Reading', report);
  const { model, data, badRows } = await fitTable(table, choice, report);
  const secondPass = (await openSource(source, 'Scoring', report)).table;
  const { csv, unusual } = await scoreTable(secondPass, model, choice);
  const { parts, predictors, link, rows, clusters, effects, tests, spread, reference, coefficients } = model;
  return {
    fit: { parts, predictors, link, rows, clusters, effects, tests, spread, reference, coefficients },
    plotted: await plottedShares(data, (some) => predict(model, some), { parts: PLOTTED_PARTS }),
    unusual,
    badRows,
    notes: [...new Set([...notesInPage([...table.noteDetails, ...secondPass.noteDetails]), ...model.notes])],
    downloads: {
      scores: csv,
      effects: await csvOf(tableOf(effects, ['estimate', 'lower', 'upper', 'p', 'q'], table)),
      coefficients: await csvOf(tableOf(coefficients, ['estimate', 'se', 'adjustedSe', 'p'], table)),
      model: new Blob([saveModel(model)], { type: 'application/json' }),
    },
  };
}
