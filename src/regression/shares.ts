import { evaluateSync, InvalidRowError, type NumberArray } from '../index.js';
import { show } from '../util/show.js';

export function checkPartNames(parts: readonly string[]): void {
  if (!Array.isArray(parts) || parts.length < 2 || parts.some((part) => typeof part !== 'string')) {
    throw new TypeError(`parts must be an array of at least two names; got ${show(parts)}.`);
  }
  const repeated = parts.toSorted().find((part, i, all) => part === all[i + 1]);
  if (repeated !== undefined) throw new RangeError(`parts has the name ${show(repeated)} twice.`);
}

/** A copy of x. It throws for the first invalid row, and the error does not offer to let such rows through. */
export function checkedShares(parts: number, x: NumberArray, close: boolean | undefined): Float64Array {
  try {
    evaluateSync({ parts, eta: new Float64Array(parts), x }, ['totalLogLikelihood'], { close });
  } catch (error) {
    if (error instanceof InvalidRowError) error.message = error.message.replace(/, or pass onInvalid.*/, '.');
    throw error;
  }
  return new Float64Array(x);
}

/** The same with each row over its sum. */
export function closedShares(parts: number, x: NumberArray, close: boolean | undefined): Float64Array {
  const shares = checkedShares(parts, x, close);
  for (let start = 0; start < shares.length; start += parts) {
    let sum = 0;
    for (let at = start; at < start + parts; at++) sum += shares[at];
    for (let at = start; at < start + parts; at++) shares[at] /= sum;
  }
  return shares;
}
