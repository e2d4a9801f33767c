// npm run fixtures:regression: writes test/fixtures/fits.json by a method that shares nothing with the product's. Log Z is the
// closed form in 60 digits, its derivatives are differences, and Newton's steps invert the whole Hessian.
import { writeFileSync } from 'node:fs';
import Decimal from 'decimal.js';
import { inv } from 'jstat';
import { CASES } from './cases.js';

const Big = Decimal.clone({ precision: 60 });
const STEP = new Big('1e-12');

const sum = (values) => values.reduce((a, b) => a + b, 0);
const times = (a, b) => a.map((row) => b[0].map((_, k) => sum(row.map((value, j) => value * b[j][k]))));

/** The logits must differ. */
const LOG_NORMALIZERS = {
  canonical: (eta) =>
    Big.sum(
      ...eta.map((own, i) => eta.reduce((term, other, k) => (k === i ? term : term.div(own.minus(other))), own.exp())),
    ).ln(),
  logit: (eta) => Big.sum(...eta.map((own) => own.exp())).ln(),
};

/** Log Z, and its first and second derivatives in all logits but the last. */
function derivatives(logZ, logits) {
  const at = (...moved) =>
    logZ(logits.map((logit, i) => STEP.times(moved.filter((part) => part === i).length).plus(logit)));
  const [centre, once] = [at(), logits.slice(0, -1).map((_, i) => at(i))];
  const twice = once.map((_, i) =>
    once.slice(0, i + 1).map((_, k) => at(i, k).minus(once[i]).minus(once[k]).plus(centre).div(STEP.pow(2)).toNumber()),
  );
  return {
    value: centre.toNumber(),
    mean: once.map((value, i) => value.minus(centre).div(STEP).toNumber() - (twice[i][i] * STEP.toNumber()) / 2),
    covariance: twice.map((_, i) => twice.map((_, k) => twice[Math.max(i, k)][Math.min(i, k)])),
  };
}

function referenceFit({ data: { parts, x, clusters }, z, link }) {
  const terms = z[0].length;
  const cells = parts.slice(1).flatMap((_, part) => z[0].map((_, term) => ({ part, term })));
  let estimates = cells.map(({ part, term }) => (term === 0 ? 0.1 * (part + 1) : 0));
  for (;;) {
    const rows = z.map((values, row) => {
      const amounts = x.slice(row * parts.length, (row + 1) * parts.length);
      const shares = amounts.map((amount) => amount / sum(amounts));
      const logits = parts.map((_, part) =>
        sum(values.map((value, term) => value * (estimates[part * terms + term] ?? 0))),
      );
      const { value, mean, covariance } = derivatives(LOG_NORMALIZERS[link], logits);
      const score = cells.map(({ part, term }) => values[term] * (shares[part] - mean[part]));
      return {
        values,
        covariance,
        score,
        logLikelihood: sum(logits.map((logit, part) => logit * shares[part])) - value,
      };
    });
    const bread = inv(
      cells.map((a) =>
        cells.map((b) =>
          sum(rows.map(({ values, covariance }) => values[a.term] * values[b.term] * covariance[a.part][b.part])),
        ),
      ),
    );
    const totalOf = (some) => cells.map((_, i) => sum(some.map(({ score }) => score[i])));
    const [step] = times([totalOf(rows)], bread);
    estimates = estimates.map((value, i) => value + step[i]);
    if (step.some((value, i) => !(Math.abs(value) < 1e-10 * Math.sqrt(bread[i][i])))) continue;
    const units = clusters ?? [...rows.keys()];
    const influences = times(
      [...new Set(units)].map((unit) => totalOf(rows.filter((_, row) => units[row] === unit))),
      bread,
    );
    const se = cells.map((_, i) => Math.hypot(...influences.map((influence) => influence[i])));
    if (link === 'logit') return { estimate: estimates, se };
    return {
      estimate: estimates,
      se,
      modelSe: bread.map((row, i) => Math.sqrt(row[i])),
      logLikelihood: sum(rows.map((row) => row.logLikelihood)),
    };
  }
}

const fits = Object.fromEntries(Object.entries(CASES).map(([name, own]) => [name, referenceFit(own)]));
writeFileSync('test/fixtures/fits.json', `${JSON.stringify(fits)}\n`);
