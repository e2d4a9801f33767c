// Cells that stand for nothing, or for too little to measure.
import { labelOf } from './cells.js';
import { looksNumeric } from './numbers.js';
import type { Cell } from './types.js';

const BLANK = 'blank';
const MAY_MEAN_ZERO = /^(blank|-+|\.+|n[./]? ?d\.?|b\.?d\.?(l\.?)?|<? ?(lod|loq|m?dl)|tr\.?|trace|nil|none|absent)$/;
const UPPER_BOUND = /^\s*(?:<=?|≤)(.+)$/;

/** How `zero` names a cell. Letter case and the kind of dash do not matter. */
export function zeroKey(cell: Cell): string {
  return (
    labelOf(cell)
      .toLowerCase()
      .replace(/[‐‑‒–—−]/g, '-') || BLANK
  );
}

export function mayMeanZero(cell: Cell): boolean {
  return MAY_MEAN_ZERO.test(zeroKey(cell));
}

/** The `0.01` of `<0.01`. */
export function detectionLimitIn(cell: Cell): string | undefined {
  const limit = typeof cell === 'string' ? UPPER_BOUND.exec(cell)?.[1] : undefined;
  return looksNumeric(limit) ? limit : undefined;
}

/** The options that would read these cells, beside the texts that already mean 0. */
export function zeroRemedy(unread: Cell[], zero: readonly string[] = []): string {
  const texts = new Set(unread.filter(mayMeanZero).map(zeroKey));
  const list = [...zero, ...texts].join();
  const cells = [...texts].slice(0, 3).map((text) => (text === BLANK ? 'an empty cell' : `"${text}"`));
  const forZeros = `Pass --zero ${/^[\w.,/-]+$/.test(list) ? list : `'${list}'`} if ${cells.join(' or ')} means 0.`;
  const forBounds = 'To read a bound as a share of its limit, such as half, pass --below-limit 0.5.';
  return [texts.size > 0 && forZeros, unread.some(detectionLimitIn) && forBounds].filter(Boolean).join(' ');
}
