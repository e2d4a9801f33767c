import { evaluateSync } from 'continuous-categorical';
import { scaledError } from '../../harness/errors.js';
import { publishedLogAboveTop } from '../../harness/published-sum.js';
import { Random } from '../../harness/random.js';
import type { Conformance } from './types.js';

/** The formula costs K² a row. */
const MOST_PARTS = 256;
const ROWS = 101;
const WRONG = 1e-3;

/** On ordinary rows, since most fixtures have ties, where the formula is 0 / 0. The truth is the float64 reference. */
export function closedFormErrors(parts: number): Conformance['closedForm'] {
  if (parts > MOST_PARTS) return undefined;
  const random = new Random(parts);
  const errors = Array.from({ length: ROWS }, () => {
    const eta = Array.from(random.floats(parts, -6, 6));
    const [exact] = evaluateSync({ parts, eta }, ['logNormalizer']).logNormalizer;
    const top = Math.max(...eta);
    const published = Math.fround(top + publishedLogAboveTop(eta, Math.fround));
    return scaledError(published, exact, Math.max(1, Math.abs(exact), Math.abs(top)), 'float64');
  }).sort((a, b) => a - b);
  return { rows: ROWS, wrong: errors.filter((error) => error > WRONG).length, medianError: errors[ROWS >> 1] };
}
