import { evaluateSync } from 'continuous-categorical';
import { scaledError } from '../../harness/errors.js';
import { isWrong, publishedLogAboveTop } from '../../harness/published-sum.js';
import { Random } from '../../harness/random.js';
import type { Conformance } from './types.js';

/** The formula costs K² a row. */
const MOST_PARTS = 256;
const ROWS = 101;

/** On ordinary rows, since most fixtures have ties, where the formula is 0 / 0. The truth is the float64 reference. */
export function closedFormErrors(parts: number): Conformance['closedForm'] {
  if (parts > MOST_PARTS) return undefined;
  const random = new Random(parts);
  const rows = Array.from({ length: ROWS }, () => {
    const eta = Array.from(random.floats(parts, -6, 6));
    const [exact] = evaluateSync({ parts, eta }, ['logNormalizer']).logNormalizer;
    const top = Math.max(...eta);
    const published = Math.fround(top + publishedLogAboveTop(eta, Math.fround));
    const error = scaledError(published, exact, Math.max(1, Math.abs(exact), Math.abs(top)), 'float64');
    return { error, wrong: isWrong(published, exact) };
  }).sort((a, b) => a.error - b.error);
  return { rows: ROWS, wrong: rows.filter(({ wrong }) => wrong).length, medianError: rows[ROWS >> 1].error };
}
