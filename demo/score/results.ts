import { byId, element } from '../ui/dom.js';
import { fillFigures } from '../ui/figures.js';
import { shortened, showCount, showNumber, showPercent } from '../ui/format.js';
import { fillTable } from '../ui/table.js';
import { showPlots } from './plots.js';
import type { Scores } from './types.js';

const MOST_COEFFICIENTS = 500;
/** Within this factor of the model's spread, the data's is not worth a warning. */
const FAIR_SPREAD = 1.5;

export function showNotes(id: string, notes: string[]): void {
  byId(id).replaceChildren(...notes.map((note) => element('li', {}, note)));
}

function offerDownload(id: string, contents: Blob, name: string): void {
  const link = byId<HTMLAnchorElement>(id);
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(contents), download: name });
}

function spreadWarning(relativeSpread: number): string[] {
  if (Math.abs(Math.log(relativeSpread)) < Math.log(FAIR_SPREAD)) return [];
  return [
    `These rows are ${relativeSpread < 1 ? 'tighter' : 'more scattered'} than a CC, which has no dispersion parameter to follow them. The standard errors allow for that, but read the log-likelihoods with care.`,
  ];
}

function showLeastLikely({ leastLikely, labelName }: Scores): void {
  const ifLabelled = (text: string): string[] => (labelName ? [text] : []);
  fillTable(
    byId('least-likely'),
    ['Line', ...ifLabelled(labelName ?? ''), 'Log-likelihood', 'Furthest part', 'Observed', 'Fitted'],
    leastLikely.map(({ line, label, logLikelihood, part, observed, fitted }) => [
      showCount(line),
      ...ifLabelled(label),
      logLikelihood.toFixed(3),
      shortened(part),
      showPercent(observed),
      showPercent(fitted),
    ]),
  );
}

function showCoefficients({ coefficients, reference }: Scores): void {
  const show = (value: number | null, digits: number): string => (value === null ? '–' : showNumber(value, digits));
  const shown = coefficients.slice(0, MOST_COEFFICIENTS);
  const cut =
    shown.length < coefficients.length
      ? ` These are the first ${shown.length} of ${showCount(coefficients.length)}.`
      : '';
  byId('coefficients-note').textContent =
    `The change in each part’s log λ, against that of ${shortened(reference)}, for one unit of the term. The standard errors are sandwich ones (HC0).${cut}`;
  fillTable(
    byId('coefficients'),
    ['Part', 'Term', 'Estimate', 'Standard error', 'p'],
    shown.map(({ part, term, estimate, se, p }) => [
      shortened(part),
      shortened(term, 44),
      show(estimate, 4),
      show(se, 4),
      p !== null && p < 0.001 ? '< 0.001' : show(p, 2),
    ]),
  );
}

export function showScores(scores: Scores, fileName: string): void {
  const { rows, parts, logLikelihood, relativeSpread } = scores;
  const stem = fileName.replace(/\.\w+(\.gz)?$/, '');
  byId('score-results').hidden = false;
  fillFigures(byId('score-figures'), [
    [showCount(rows), `Rows of ${showCount(parts)} parts`],
    [logLikelihood.toFixed(2), 'Total log-likelihood'],
    [(logLikelihood / rows).toFixed(4), 'Mean log-likelihood'],
    [`${showNumber(relativeSpread, 2)}×`, 'Their spread, against the CC’s'],
  ]);
  showNotes('score-notes', [...spreadWarning(relativeSpread), ...scores.notes]);
  offerDownload('download-scores', scores.csv, `${stem}-scores.csv`);
  offerDownload('download-model', new Blob([scores.model], { type: 'application/json' }), `${stem}-model.json`);
  showPlots(scores);
  showLeastLikely(scores);
  showCoefficients(scores);
}
