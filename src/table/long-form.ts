// Recognises a table that has one row for each sample and part.
import { SUM_TOLERANCE } from '../index.js';
import { isBlank, labelOf } from './cells.js';
import { looksNumeric } from './numbers.js';
import type { Block } from './types.js';

const SAMPLE_ROWS = 2000;
const SEARCHED_COLUMNS = 30;
const VALUE_NAME = /value|count|vote|share|amount|abundance|percent|reads|mass/i;
const ONLY_VALUE = /^\s*(value|count|vote|share|amount|abundance)s?\s*$/i;

export interface Clues {
  /** The column that names the parts, if that is known. */
  part?: number;
  /** Whether each sample's values have to add up to 1 or 100. */
  closed?: boolean;
  /** Columns of which only the values may vary within a sample, unless their name says what they are. */
  varying?: number[];
  /** Whether the columns' order says nothing, as some come from folders. The samples are then taken to outnumber the parts. */
  hasNoOrder?: boolean;
}

function isClosed(samples: string[], values: string[]): boolean {
  const sums = new Map<string, number>();
  for (const [row, sample] of samples.entries())
    sums.set(sample, (sums.get(sample) ?? 0) + Number.parseFloat(values[row].replace(',', '.')));
  const closed = [...sums.values()].filter((sum) =>
    [1, 100].some((whole) => Math.abs(sum / whole - 1) <= SUM_TOLERANCE),
  );
  return closed.length > 1 && closed.length >= 0.8 * sums.size;
}

function countPairs(first: { labels: string[] }, second: { labels: string[] }): number {
  return new Set(first.labels.map((label, row) => `${label}\n${second.labels[row]}`)).size;
}

/** The option that would read the table as a long one. Undefined unless two columns repeat, and together tell the rows apart. */
export function longRemedy(names: string[], { columns }: Block, clues: Clues = {}): string | undefined {
  const all = columns.slice(0, SEARCHED_COLUMNS).map((cells, column) => {
    const labels = Array.from(cells.slice(0, SAMPLE_ROWS), labelOf);
    const isNumeric = 2 * labels.filter(looksNumeric).length > labels.filter((label) => !isBlank(label)).length;
    return { column, labels, isNumeric, distinct: new Set(labels).size };
  });
  const repeating = all.filter(({ labels, distinct }) => distinct > 1 && distinct < labels.length);
  if (clues.hasNoOrder) repeating.sort((a, b) => b.distinct - a.distinct);
  const isNamedValue = (column: number): number => Number(VALUE_NAME.test(names[column]));
  const values = all
    .filter(({ isNumeric }) => isNumeric)
    .sort((a, b) => isNamedValue(b.column) - isNamedValue(a.column) || b.distinct - a.distinct);
  for (const sample of repeating.filter(({ column }) => !clues.varying?.includes(column))) {
    for (const part of repeating) {
      if (part === sample || part.isNumeric || part.column !== (clues.part ?? part.column)) continue;
      if (countPairs(sample, part) < sample.labels.length) continue;
      const varying = clues.varying?.filter(
        (column) => !all[column] || countPairs(sample, all[column]) > sample.distinct,
      );
      const value = values.find(
        (other) =>
          other !== sample &&
          (!clues.closed || isClosed(sample.labels, other.labels)) &&
          (!varying ||
            (varying.includes(other.column) && (varying.length === 1 || ONLY_VALUE.test(names[other.column])))),
      );
      if (!value) continue;
      const list = [sample, part, value].map(({ column }) => names[column].trim() || `@${column + 1}`).join();
      return `If it has one row for each sample and part, pass --long ${/^[\w.,@-]+$/.test(list) ? list : `'${list}'`}.`;
    }
  }
  return undefined;
}
