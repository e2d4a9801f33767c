import { checkInteger } from '../util/checks.js';
import { MAX_PAIRED_VALUES, MAX_PARTS, MIN_PARTS } from './limits.js';

export function checkParts(parts: unknown): number {
  return checkInteger('parts', parts, MIN_PARTS, MAX_PARTS);
}

export function checkPairedRows(rows: number, parts: number): void {
  if (rows * parts > MAX_PAIRED_VALUES) {
    throw new RangeError(
      `allPairs takes at most ${MAX_PAIRED_VALUES} parameter values; got ${rows} rows of ${parts}. Split the parameter rows over several calls.`,
    );
  }
}
