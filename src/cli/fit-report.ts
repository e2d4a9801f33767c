import type { Fit } from '../regression/index.js';
import type { Content, Field } from '../table/index.js';
import { headingOf } from './outputs.js';

function figure(value: number | null, digits = 5): string {
  if (value === null) return '-';
  return value !== 0 && Math.abs(value) < 1e-4
    ? value.toExponential(digits - 1)
    : `${Number(value.toPrecision(digits))}`;
}

/** The first column is set left and the others right. */
function aligned(rows: string[][]): string[] {
  const widths = rows[0].map((_, i) => rows.reduce((width, row) => Math.max(width, row[i].length), 0));
  return rows.map((row) =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('  '),
  );
}

export function summaryOf(fit: Fit): string {
  const { rows, parts, reference, terms, coefficients, logLikelihood, steps, ridge } = fit;
  const [header, ...lines] = aligned([
    ['', 'estimate', 'se', 'z', 'p', 'model se'],
    ...coefficients.map(({ term, estimate, se, z, p, modelSe }) => [
      `  ${term}`,
      figure(estimate),
      figure(se),
      figure(z, 3),
      figure(p, 2),
      figure(modelSe),
    ]),
  ]);
  return [
    `Continuous categorical regression of ${parts.length} parts on ${rows} rows, against ${reference}${ridge > 0 ? `, with a ridge of ${ridge}` : ''}`,
    '',
    header,
    ...lines.flatMap((line, i) => (i % terms.length === 0 ? [coefficients[i].part, line] : line)),
    '',
    `Log-likelihood ${figure(logLikelihood, 9)}. Converged in ${steps} Newton steps.`,
    'se is the sandwich (HC0) standard error, and p is corrected for small samples.',
    '',
  ].join('\n');
}

export function jsonOf(fit: Fit): string {
  const {
    covariance,
    modelCovariance,
    coding,
    limits,
    meanErrors,
    outliers,
    predictors,
    standardisedCoefficients,
    totals,
    reading,
    ...fields
  } = fit;
  return `${JSON.stringify(fields, null, 2)}\n`;
}

export function coefficientTable({ coefficients }: Fit): Content {
  const keys = ['part', 'term', 'estimate', 'se', 'z', 'p', 'modelSe'] as const;
  const fields = keys.map((key, i): Field => ({ name: headingOf(key), type: i < 2 ? 'text' : 'float64' }));
  const columns = keys.map((key) => coefficients.map((coefficient) => coefficient[key]));
  return { fields, blocks: [{ length: coefficients.length, columns, lines: coefficients.map((_, row) => row + 1) }] };
}

/** What to do if the choice of reference costs standard errors. */
export function adviceOn({ parts, totals, reference, separation, coefficients }: Fit): string[] {
  const open = new Set(separation.flatMap(({ part, terms }) => (terms.length > 0 ? part : [])));
  const [best] = [...parts.keys()].filter((i) => !open.has(parts[i])).sort((a, b) => totals[b] - totals[a]);
  if (!open.has(reference) || best === undefined) return [];
  const withheld = coefficients.filter(({ se }) => se === null).length;
  const word = /^[\w.-]+$/.test(parts[best]) ? parts[best] : `'${parts[best].replaceAll("'", "'\\''")}'`;
  return [
    `${withheld} of ${coefficients.length} standard errors are withheld with this reference. For those that the data do determine, compare with the commonest part that is not concerned:\n  --reference ${word}`,
  ];
}
