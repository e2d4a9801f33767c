// Finds the columns that add up to 1, to 100 or to a column of totals in a table's first rows.
import { SUM_TOLERANCE } from '../index.js';
import { hasNameOfNoPart, isCalledTotal } from './column-kinds.js';
import { sampleValues } from './overlap.js';
import { SEARCHED_COLUMNS } from './sum-column.js';
import type { Table } from './types.js';

/** The share of the rows in which a sum has to hold. */
const MOST = 0.9;

/** In a wide table, what is no part stands among so many columns at either end. */
const EDGE_COLUMNS = 10;

/** Rounded shares of many parts may add up to so much of the whole, and then a few small ones fewer would fit by chance. */
const MUCH_MORE = 1.05;

/** Neighbours, by the indices of the first and the last. */
type Span = [number, number];

interface Goal {
  /** What the parts add up to, row by row. */
  wholes: number[];
  tolerance: number;
}

interface Run {
  first: number;
  last: number;
  error: number;
  misses: number;
  goal: Goal;
}

export interface ClosedSet {
  parts: number[];
  /** The rows in which they do not add up. */
  misses: number;
  /** A column with which they add up about as well, or better. */
  rival: number | undefined;
}

/** Those whose names speak against them. Among hundreds of taxa or words some will have such names, so there only the ends count. */
export function strayColumns(table: Table, columns: number[]): number[] {
  const isWide = columns.length > SEARCHED_COLUMNS;
  const ends = isWide ? [...columns.slice(0, EDGE_COLUMNS), ...columns.slice(-EDGE_COLUMNS)] : columns;
  return ends.filter((column) => hasNameOfNoPart(table, column));
}

/** All runs of neighbours. In a wide table, the one between its stray columns is tried first, and then those that end near its ends. */
function spansToTry(table: Table, columns: number[], sums: Float64Array[]): Span[][] {
  const indices = [...columns.keys()];
  const between = (firsts: number[], lasts: number[]): Span[] =>
    firsts.flatMap((first) => lasts.filter((last) => last > first).map((last): Span => [first, last]));
  if (columns.length <= SEARCHED_COLUMNS) return [between(indices, indices)];
  const stray = strayColumns(table, columns).map((column) => columns.indexOf(column));
  const [before, after] = [stray.findLast((i) => i < EDGE_COLUMNS), stray.find((i) => i >= EDGE_COLUMNS)];
  const leavesMuch = ([first, last]: Span): boolean =>
    2 * sums.filter((row) => row[columns.length] > MUCH_MORE * (row[last + 1] - row[first])).length > sums.length;
  return [
    [[(before ?? -1) + 1, (after ?? columns.length) - 1]],
    between(indices.slice(0, EDGE_COLUMNS + 1), indices.slice(-EDGE_COLUMNS - 1)).filter(leavesMuch),
  ];
}

/** The runs that add up in most rows, best first. `sums` has each row's running sums. */
function runsSummingTo(goal: Goal, sums: Float64Array[], spans: Span[]): Run[] {
  const runs: Run[] = [];
  const [allowed, { wholes, tolerance }] = [(1 - MOST) * sums.length, goal];
  for (const [first, last] of spans) {
    let [misses, error] = [0, 0];
    for (let row = 0; row < sums.length && misses <= allowed; row++) {
      const off = Math.abs((sums[row][last + 1] - sums[row][first]) / wholes[row] - 1);
      if (!(off <= tolerance)) misses++;
      error += off <= tolerance ? off : 2 * tolerance;
    }
    if (misses <= allowed) runs.push({ first, last, goal, misses, error: Math.round(1e9 * (error / sums.length)) });
  }
  return runs.sort((a, b) => a.error - b.error || b.last - b.first - (a.last - a.first));
}

/** The rows may lack a rare part, and so a column anywhere may be what the others add up with. */
function completing(
  table: Table,
  columns: number[],
  { first, last, goal, misses }: Run,
  rows: Float64Array[],
): number | undefined {
  const totals = rows.map((row) => row.subarray(first, last + 1).reduce((a, b) => a + b));
  const missesWith = (further: (row: number) => number): number =>
    totals.filter((total, row) => !(Math.abs((total + further(row)) / goal.wholes[row] - 1) <= goal.tolerance)).length;
  const isOutside = (column: number, i: number): boolean => (i < first || i > last) && !isCalledTotal(table, column);
  return columns.find((column, i) => isOutside(column, i) && missesWith((row) => rows[row][i]) < misses);
}

export function closedSets(table: Table, columns: number[]): ClosedSet[] {
  if (columns.length < 2) return [];
  const rows = sampleValues(table, columns, true);
  const sums = rows.map((row) => {
    const running = new Float64Array(row.length + 1);
    for (let i = 0; i < row.length; i++) running[i + 1] = running[i] + row[i];
    return running;
  });
  const totals = [...columns.keys()].filter((i) => isCalledTotal(table, columns[i]));
  const runsAmong = (spans: Span[]): Run[] => [
    ...[1, 100].flatMap((whole) =>
      runsSummingTo({ wholes: rows.map(() => whole), tolerance: SUM_TOLERANCE }, sums, spans),
    ),
    ...totals.flatMap((i) =>
      runsSummingTo({ wholes: rows.map((row) => row[i]), tolerance: 1e-3 }, sums, spans).filter(
        ({ first, last }) => i < first || i > last,
      ),
    ),
  ];
  const runs =
    spansToTry(table, columns, sums)
      .values()
      .map(runsAmong)
      .find(({ length }) => length > 0) ?? [];
  const apart: Run[] = [];
  for (const run of runs) if (apart.every(({ first, last }) => run.last < first || run.first > last)) apart.push(run);
  return apart.map((best) => {
    const { first, last, error, misses } = best;
    const longer = runs.find(
      (run) => run.first <= first && run.last >= last && run.last - run.first > last - first && run.error <= 2 * error,
    );
    return {
      parts: columns.slice(first, last + 1),
      misses,
      rival: longer ? columns[longer.first < first ? first - 1 : last + 1] : completing(table, columns, best, rows),
    };
  });
}
