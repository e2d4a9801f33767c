import { scatter } from '../util/scatter.js';

const NAME_LENGTH = 34;

/** A name that fits a plot. The end of a long one, such as a lineage, says the most. XML has no way to write most control characters. */
export function labelOf(name: string, length = NAME_LENGTH): string {
  const letters = [...name.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ')];
  return letters.length > length ? `…${letters.slice(1 - length).join('')}` : letters.join('');
}

/** Up to `most` of the rows, in order: one from each run of them, at a place that follows no pattern in the data. */
export function rowsToPlot(rows: number, most: number): number[] {
  const count = Math.min(rows, most);
  return Array.from({ length: count }, (_, i) => {
    const [first, end] = [i, i + 1].map((run) => Math.floor((run * rows) / count));
    return first + Math.floor(scatter(i) * (end - first));
  });
}
