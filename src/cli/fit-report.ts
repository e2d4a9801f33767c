import type { Fit } from '../regression/index.js';
import type { Content, Field } from '../table/index.js';
import { counted } from '../util/wording.js';
import { aligned, figure } from './figures.js';
import { headingOf } from './headings.js';

const MOST_EFFECTS = 100;
const MOST_SPREADS = 30;
const NAME_LENGTH = 48;

const MEANINGS = {
  canonical:
    "a change in the part's logit, which is about -1 / its mean share, less that in the reference's. It is not a log-ratio",
  logit: "a change in the log of the ratio of the part's mean share to the reference's",
};

/** The end of a long name, such as a lineage, says the most. */
function shortened(name: string): string {
  return name.length > NAME_LENGTH ? `…${name.slice(1 - NAME_LENGTH)}` : name;
}

function heading({ link, parts, rows, clusters, ridge }: Fit): string[] {
  const details = [
    `${parts.length} parts on ${counted(rows, 'row')}${clusters === null ? '' : ` in ${clusters} clusters`}`,
    `with the ${link} link${ridge > 0 ? ` and a ridge of ${ridge}` : ''}`,
  ];
  return [`Continuous categorical regression of ${details.join(', ')}`];
}

function effectLines({ effects }: Fit): string[] {
  if (effects.length === 0) return [];
  const rows = effects
    .slice(0, MOST_EFFECTS)
    .map(({ term, part, estimate, lower, upper, p, q }) => [
      ...[term, part].map(shortened),
      ...[estimate, lower, upper].map((value) => figure(value, 3)),
      ...[p, q].map((value) => figure(value, 2)),
    ]);
  return [
    'Effects on the mean share, the clearest first: from the baseline to a level, or for each unit of a number',
    ...aligned([['term', 'part', 'change', 'lower', 'upper', 'p', 'q'], ...rows], [0, 1]),
    ...(effects.length > rows.length
      ? [`  and ${effects.length - rows.length} more, which --out effects.csv or --json gives`]
      : []),
    'A change of 0.01 is one percentage point. The interval is at 95%, and q allows for the number of effects.',
  ];
}

function testLines({ tests, predictors }: Fit): string[] {
  if (tests.length === 0) return [];
  const baselines = new Map(predictors.map(({ name, levels }) => [name, levels?.[0]]));
  const rows = tests.map(({ predictor, p }) => [
    shortened(predictor),
    figure(p, 2),
    shortened(baselines.get(predictor) ?? ''),
  ]);
  const header = ['predictor', 'p', rows.some(([, , baseline]) => baseline) ? 'baseline' : ''];
  return ['Whether each predictor changes the composition at all', ...aligned([header, ...rows], [0, 2])];
}

function spreadLines({ spread, totals, parts }: Fit): string[] {
  const total = totals.reduce((a, b) => a + b);
  const shown = [...parts.keys()]
    .sort((a, b) => totals[b] - totals[a])
    .slice(0, MOST_SPREADS)
    .sort((a, b) => a - b);
  const ratios = spread.map(({ ratio }) => ratio).sort((a, b) => a - b);
  const rows = shown.map((i) => [shortened(parts[i]), figure(totals[i] / total, 3), figure(spread[i].ratio, 2)]);
  return [
    "Each part's mean share, and the spread of its residuals as a multiple of what the CC expects",
    ...aligned([['part', 'mean', 'spread'], ...rows], [0]),
    ...(shown.length < parts.length
      ? [
          `  and ${parts.length - shown.length} rarer parts. All the spreads lie from ${figure(ratios[0], 2)} to ${figure(ratios[ratios.length - 1], 2)}`,
        ]
      : []),
  ];
}

function coefficientLines({ coefficients, reference, link }: Fit): string[] {
  const rows = coefficients.map(({ part, term, estimate, se, p }) => [
    shortened(part),
    shortened(term),
    figure(estimate),
    figure(se),
    figure(p, 2),
  ]);
  return [
    `Coefficients, against ${JSON.stringify(reference)}`,
    ...aligned([['part', 'term', 'estimate', 'se', 'p'], ...rows], [0, 1]),
    `A coefficient is ${MEANINGS[link]}.`,
    'se is the sandwich standard error. p is corrected for small samples, and withheld where it would not hold.',
  ];
}

function closingLines({ crossValidation, logLikelihood, steps }: Fit): string[] {
  const lines = [`Log-likelihood ${figure(logLikelihood, 9)}. Converged in ${counted(steps, 'Newton step')}.`];
  if (!crossValidation) return lines;
  const { folds, error, plainMeanError } = crossValidation;
  return [
    `Cross-validated in ${folds} folds, a share's mean absolute error is ${figure(error, 4)}, against ${figure(plainMeanError, 4)} for the plain mean.`,
    ...lines,
  ];
}

export function summaryOf(fit: Fit, withCoefficients: boolean): string {
  const sections = [
    heading,
    effectLines,
    testLines,
    spreadLines,
    ...(withCoefficients ? [coefficientLines] : []),
    closingLines,
  ];
  return `${sections
    .map((linesOf) => linesOf(fit).join('\n'))
    .filter(Boolean)
    .join('\n\n')}\n`;
}

/** Without the covariances, and without what only predictions need. */
export function jsonOf(fit: Fit): string {
  const {
    covariance,
    modelCovariance,
    predictors,
    coding,
    standardisedCoefficients,
    limits,
    meanErrors,
    outliers,
    totals,
    reading,
    ...fields
  } = fit;
  return `${JSON.stringify(fields, null, 2)}\n`;
}

function tableOf<Entry extends { part: string; term: string }>(
  entries: Entry[],
  numbers: (keyof Entry & string)[],
): Content {
  const keys: (keyof Entry & string)[] = ['part', 'term', ...numbers];
  const fields = keys.map((key, i): Field => ({ name: headingOf(key), type: i < 2 ? 'text' : 'float64' }));
  const columns = keys.map((key) => entries.map((entry) => entry[key] as string | number | null));
  return { fields, blocks: [{ length: entries.length, columns, lines: entries.map((_, row) => row + 1) }] };
}

export function resultTable({ effects, coefficients }: Fit, ofCoefficients: boolean): Content {
  return ofCoefficients
    ? tableOf(coefficients, ['estimate', 'se', 'z', 'p', 'modelSe'])
    : tableOf(effects, ['estimate', 'lower', 'upper', 'p', 'q']);
}

/** What to do if the choice of reference costs standard errors. */
export function adviceOn({ parts, totals, reference, separation, coefficients }: Fit): string[] {
  const open = new Set(separation.map(({ part }) => part));
  const [best] = [...parts.keys()].filter((i) => !open.has(parts[i])).sort((a, b) => totals[b] - totals[a]);
  if (!open.has(reference) || best === undefined) return [];
  const withheld = coefficients.filter(({ se }) => se === null).length;
  const word = /^[\w.-]+$/.test(parts[best]) ? parts[best] : `'${parts[best].replaceAll("'", "'\\''")}'`;
  return [
    `${withheld} of ${coefficients.length} standard errors are withheld with this reference. For those that the data do determine, compare with the commonest part that is not concerned:\n  --reference ${word}`,
  ];
}
