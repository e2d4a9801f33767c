import { evaluateSync } from 'continuous-categorical';
import { scaledError } from '../../harness/errors.js';
import { Random } from '../../harness/random.js';
import type { Conformance } from './types.js';

/** The formula costs K² a row. */
const MOST_PARTS = 256;
const ROWS = 101;
const WRONG = 1e-3;

/** log Z by the published sum, shifted by the top logit, with each operation rounded to float32. */
function closedForm(eta: number[]): number {
  const round = Math.fround;
  const top = Math.max(...eta);
  let sum = 0;
  for (const [k, own] of eta.entries()) {
    let product = 1;
    for (const [i, other] of eta.entries()) if (i !== k) product = round(product * round(own - other));
    sum = round(sum + round(round(Math.exp(round(own - top))) / product));
  }
  return round(top + round(Math.log(sum)));
}

/** On ordinary rows, since most fixtures have ties, where the formula is 0 / 0. The truth is the float64 reference. */
export function closedFormErrors(parts: number): Conformance['closedForm'] {
  if (parts > MOST_PARTS) return undefined;
  const random = new Random(parts);
  const errors = Array.from({ length: ROWS }, () => {
    const eta = Array.from(random.floats(parts, -6, 6));
    const [exact] = evaluateSync({ parts, eta }, ['logNormalizer']).logNormalizer;
    return scaledError(closedForm(eta), exact, Math.max(1, Math.abs(exact), Math.abs(Math.max(...eta))), 'float64');
  }).sort((a, b) => a - b);
  return { rows: ROWS, wrong: errors.filter((error) => error > WRONG).length, medianError: errors[ROWS >> 1] };
}
