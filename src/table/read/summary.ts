// The rows of means, deviations and the like that an analyst puts below a table.
import { textOf } from '../cells.js';
import type { Row } from './records.js';
import { isMeanLabel, labelIn } from './totals.js';

const STATISTIC =
  /^(%? ?r?s\.?d|st(an)?d?(ard)?\.? ?(dev(iation)?|err(or)?)?|s\.?e\.?m?|cv|var(iance)?|median|min(imum)?|max(imum)?|range|iqr|count|n|(25|50|75)%)\.?\s*(\(%\)|%|:)?$/i;

/** Without a mean among them, so many such names in a row are no chance. */
const CONVINCING_ROWS = 3;

/** pandas names its quartiles by numbers. */
const nameOf = (row: Row): string => textOf(labelIn(row) ?? row.cells[0]).trim();

export const namesStatistic = (row: Row): boolean => STATISTIC.test(nameOf(row)) || isMeanLabel(nameOf(row));

/**
 * Whether the row is one of several statistics among its neighbours. SD may be a state and Max a person, so a row above the
 * means is data if it counts in them.
 */
export function isInSummary(row: Row, neighbours: Row[], holdsMeans: (row: Row) => boolean): boolean {
  if (!namesStatistic(row)) return false;
  const at = neighbours.indexOf(row);
  const start = neighbours.findLastIndex((other, i) => i < at && !namesStatistic(other)) + 1;
  const end = neighbours.findIndex((other, i) => i > at && !namesStatistic(other));
  const run = neighbours.slice(start, end < 0 ? undefined : end);
  if (start === 0 || new Set(run.map(nameOf)).size < run.length) return false;
  const means = run.findIndex((other) => isMeanLabel(nameOf(other)));
  if (means < 0) return run.length >= CONVINCING_ROWS;
  return at - start < means ? !holdsMeans(run[means]) : run.length > 1;
}
