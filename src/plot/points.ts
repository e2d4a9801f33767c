import { scatter } from '../util/scatter.js';

const NAME_LENGTH = 34;
const WORD_BREAK = /[;|,]\s*|\s+|(?<=\p{L}{2})[_.](?=\p{L})/u;

/** A name that fits a plot. A long one keeps its end, which says the most in a lineage, from the start of a word if it can. */
export function labelOf(name: string, length = NAME_LENGTH): string {
  // XML has no way to write most control characters.
  const letters = [...name.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ')];
  if (letters.length <= length) return letters.join('');
  const end = letters.slice(-length).join('');
  const wordBreak = WORD_BREAK.exec(end);
  const words = wordBreak ? end.slice(wordBreak.index + wordBreak[0].length) : '';
  return `…${words.length >= length / 3 ? words : letters.slice(1 - length).join('')}`;
}

/** Up to `most` of the rows, in order: one from each run of them, at a place that follows no pattern in the data. */
export function rowsToPlot(rows: number, most: number): number[] {
  const count = Math.min(rows, most);
  return Array.from({ length: count }, (_, i) => {
    const [first, end] = [i, i + 1].map((run) => Math.floor((run * rows) / count));
    return first + Math.floor(scatter(i) * (end - first));
  });
}
