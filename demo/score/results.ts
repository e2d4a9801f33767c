import type { Coefficient, Effect } from 'continuous-categorical/regression';
import { byId, element } from '../ui/dom.js';
import { fillFigures } from '../ui/figures.js';
import { showCount, showCounted, showNumber, showPercent } from '../ui/format.js';
import { wrappableName } from '../ui/names.js';
import { fillPagedTable } from '../ui/paged-table.js';
import { describeBaselines, withUnitsOfTime } from './effects.js';
import { showPlots } from './plots.js';
import { nameOf } from './source.js';
import { DOWNLOADS, type Scores, type Source } from './types.js';

const SMALLEST_P = 0.001;
/** Stands for a figure that the fit withholds. Its notes say why. */
const WITHHELD = '–';

const showOptional = (value: number | null): string => (value === null ? WITHHELD : showNumber(value));
const showPoints = (share: number): string => `${share > 0 ? '+' : ''}${showNumber(100 * share)}`;
const partAndTerm = ({ part, term }: Effect | Coefficient): string => `${part} ${term}`;

function showP(p: number | null): string {
  if (p === null) return WITHHELD;
  return p < SMALLEST_P ? `< ${SMALLEST_P}` : showNumber(p, 2);
}

export function showNotes(id: string, notes: string[]): void {
  byId(id).replaceChildren(...notes.map((note) => element('li', {}, note)));
}

/** Results that no longer match the controls can still be read, but not downloaded. */
export function markOutdated(outdated: boolean, canFit: boolean): void {
  byId('outdated').hidden = !outdated;
  byId('fit-again').hidden = !canFit;
  for (const name of DOWNLOADS) byId<HTMLButtonElement>(`download-${name}`).disabled = outdated;
}

let downloadUrls: string[] = [];

function offerDownloads({ downloads }: Scores, { files }: Source): void {
  const stem = files[0].name.replace(/\.\w+(\.gz)?$/, '');
  for (const url of downloadUrls) URL.revokeObjectURL(url);
  downloadUrls = DOWNLOADS.map((name) => {
    const download = `${stem}-${name}.${name === 'model' ? 'json' : 'csv'}`;
    const link = element('a', { href: URL.createObjectURL(downloads[name]), download });
    byId(`download-${name}`).onclick = () => link.click();
    return link.href;
  });
}

function summaryOf({ fit }: Scores, source: Source, settings: string[]): string {
  const clusters = fit.clusters === null ? '' : ` in ${showCount(fit.clusters)} clusters`;
  const predictors = new Intl.ListFormat('en').format(fit.predictors.map(({ name }) => name)) || 'no predictor';
  return [
    `${nameOf(source)}: ${showCounted(fit.rows, 'row')}${clusters}, with ${showCount(fit.parts.length)} parts, fitted on ${predictors}.`,
    ...settings.map((setting) => `${setting}.`),
  ].join(' ');
}

function showEffects(fit: Scores['fit']): void {
  const { effects, tests } = fit;
  byId('baselines').textContent = describeBaselines(fit);
  byId('no-effects').hidden = effects.length > 0;
  byId('effects-content').hidden = effects.length === 0;
  fillFigures(
    byId('tests'),
    tests.map(({ predictor, p }) => [
      p === null ? 'No test' : `p ${p < SMALLEST_P ? '' : '= '}${showP(p)}`,
      `Does ${predictor} change the shares at all?`,
    ]),
  );
  fillPagedTable<Effect>(byId('effects'), {
    name: 'Effects',
    header: ['Part', 'Term', 'Effect', '95% interval', 'p', 'q'],
    items: effects,
    pageSize: 12,
    textOf: partAndTerm,
    cellsOf: ({ part, term, estimate, lower, upper, p, q }) => [
      wrappableName(part),
      wrappableName(term),
      showPoints(estimate),
      lower === null || upper === null ? WITHHELD : `${showPoints(lower)} to ${showPoints(upper)}`,
      showP(p),
      showP(q),
    ],
  });
}

function showRows({ unusual, badRows }: Scores): void {
  fillPagedTable(byId('unusual'), {
    name: 'The most unusual rows',
    header: ['Row', 'Score', 'p', 'Part most out of line', 'Observed', 'Expected'],
    items: unusual,
    pageSize: 10,
    textOf: ({ name, part }) => `${name} ${part}`,
    cellsOf: ({ name, score, p, part, observed, expected }) => [
      wrappableName(name),
      showNumber(score),
      showP(p),
      wrappableName(part),
      ...[observed, expected].map((share) =>
        share > 0 && share < 0.1 ? `${showNumber(100 * share)}%` : showPercent(share),
      ),
    ],
  });
  byId('bad-rows-card').hidden = badRows.length === 0;
  fillPagedTable(byId('bad-rows'), {
    name: 'Rows that were left out',
    header: ['Place and cause'],
    items: badRows,
    pageSize: 10,
    textOf: (problem) => problem,
    cellsOf: (problem) => [wrappableName(problem)],
  });
}

function showSpread({ spread }: Scores['fit']): void {
  fillPagedTable(byId('spread'), {
    name: 'Spread',
    header: ['Part', 'Spread, against the CC’s'],
    items: spread,
    pageSize: 12,
    textOf: ({ part }) => part,
    cellsOf: ({ part, ratio }) => [wrappableName(part), `${showNumber(ratio, 2)}×`],
  });
}

function showCoefficients({ coefficients, reference, link, predictors }: Scores['fit']): void {
  const scale = link === 'logit' ? 'log of each part’s mean share' : 'log of each part’s weight λ';
  const forDates = predictors.some(({ date }) => date) ? ' A date counts in days.' : '';
  byId('coefficients-note').textContent =
    `The change in the ${scale}, against that of ${reference}, for one unit of the term.${forDates} For a change in the shares themselves, read the effects.`;
  fillPagedTable<Coefficient>(byId('coefficients'), {
    name: 'Coefficients',
    header: ['Part', 'Term', 'Estimate', 'Standard error', 'p'],
    items: coefficients,
    pageSize: 25,
    textOf: partAndTerm,
    cellsOf: ({ part, term, estimate, adjustedSe, p }) => [
      wrappableName(part),
      wrappableName(term),
      showNumber(estimate, 4),
      showOptional(adjustedSe),
      showP(p),
    ],
  });
}

/** `settings` are the options of the fit, in words. */
export function showScores(scores: Scores, source: Source, settings: string[]): void {
  const { badRows, notes, plotted } = scores;
  const fit = { ...scores.fit, effects: withUnitsOfTime(scores.fit) };
  const leftOut = badRows.length > 0 ? [`Bad rows left out: ${showCount(badRows.length)}. They are listed below.`] : [];
  byId('score-results').hidden = false;
  byId('fit-summary').textContent = summaryOf(scores, source, settings);
  showNotes('score-notes', [...leftOut, ...notes]);
  offerDownloads(scores, source);
  showEffects(fit);
  showRows(scores);
  showSpread(fit);
  showCoefficients(fit);
  showPlots(fit, plotted);
}
