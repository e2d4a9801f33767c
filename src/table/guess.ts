// Which columns hold numbers, and which of those are the parts, judged by the table's first rows.
import { SUM_TOLERANCE } from '../index.js';
import { isMissing, textOf } from './cells.js';
import { columnKey } from './columns.js';
import { TableError } from './errors.js';
import { NumberReader } from './number-reader.js';
import { looksNumeric } from './numbers.js';
import type { Cell, Table } from './types.js';
import { listed, quoted } from './wording.js';

const SAMPLE_ROWS = 1000;
const LISTED_COLUMNS = 20;

/** Runs of columns are tried among at most so many. */
const SEARCHED_COLUMNS = 200;

/** The share of the rows in which a sum has to hold. */
const MOST = 0.9;

const ROW_NAMES = /^(|unnamed: \d+|\.\.\.1|index|__index_level_\d+__|row|row ?names?|(.*[ ._-])?id)$/;
const TOTAL = /(^|[ ._-])(totals?|sum|valid|all|n|reads)($|[ ._-])/;
const NO_PART =
  /(^|[ ._-])(code|no|nr|number|sample|site|station|plot|subject|replicate|group|batch|year|month|week|day|date|time|age|depth|elevation|altitude|lat|latitude|lon|long|longitude|ph|temp|temperature|weights?|income|dose|score|likelihood|eta|lambda)($|[ ._-])/;

interface Run {
  first: number;
  last: number;
  error: number;
}

function sampleOf({ preview }: Table, column: number): Cell[] {
  return Array.from(preview.columns[column].slice(0, SAMPLE_ROWS));
}

function shareOfNumbers(table: Table, column: number): number {
  const present = sampleOf(table, column).filter((cell) => !isMissing(cell));
  const isMeasurement = (cell: Cell): boolean => looksNumeric(cell) || /^\s*[<>≤≥]\s*[\d.,]+\s*%?$/.test(textOf(cell));
  return present.filter(isMeasurement).length / present.length;
}

/** The columns whose first rows mostly hold numbers. */
export function numericColumns(table: Table, among: Iterable<number> = table.fields.keys()): number[] {
  return [...among].filter((column) => shareOfNumbers(table, column) >= 0.5);
}

/** The runs of neighbours that add up to the target in most rows, best first. `sums` has each row's running sums. */
function runsSummingTo(sums: Float64Array[], target: (row: number) => number, tolerance: number): Run[] {
  const runs: Run[] = [];
  const [width, allowed] = [sums[0].length - 1, (1 - MOST) * sums.length];
  for (let first = 0; first < width; first++) {
    for (let last = first + 1; last < width; last++) {
      let [misses, error] = [0, 0];
      for (let row = 0; row < sums.length && misses <= allowed; row++) {
        const off = Math.abs((sums[row][last + 1] - sums[row][first]) / target(row) - 1);
        if (!(off <= tolerance)) misses++;
        error += off <= tolerance ? off : 2 * tolerance;
      }
      if (misses <= allowed) runs.push({ first, last, error: Math.round(1e9 * (error / sums.length)) });
    }
  }
  return runs.sort((a, b) => a.error - b.error || b.last - b.first - (a.last - a.first));
}

/** The sets of columns that add up to 1, to 100 or to a column of totals. */
function closedSets(table: Table, columns: number[]): number[][] {
  const width = columns.length;
  const values = new NumberReader(table, table.preview, columns).read(columns);
  const rows = Array.from({ length: Math.min(SAMPLE_ROWS, table.preview.length) }, (_, row) =>
    values.subarray(row * width, (row + 1) * width),
  );
  const sums = rows.map((row) => {
    const running = new Float64Array(width + 1);
    for (let i = 0; i < width; i++) running[i + 1] = running[i] + (Number.isFinite(row[i]) ? Math.abs(row[i]) : 0);
    return running;
  });
  const totals = [...columns.keys()].filter((i) => TOTAL.test(columnKey(table.fields[columns[i]].name)));
  const runs = [
    ...[1, 100].flatMap((whole) => runsSummingTo(sums, () => whole, SUM_TOLERANCE)),
    ...totals.flatMap((i) =>
      runsSummingTo(sums, (row) => rows[row][i], 1e-3).filter(({ first, last }) => i < first || i > last),
    ),
  ];
  const apart: Run[] = [];
  for (const run of runs) if (apart.every(({ first, last }) => run.last < first || run.first > last)) apart.push(run);
  return apart.map(({ first, last }) => columns.slice(first, last + 1));
}

/** Why the numeric columns may not all be parts. */
function doubtAbout(table: Table, columns: number[], others: number[]): string | undefined {
  const nameOf = (column: number): string => table.fields[column].name;
  const stray = columns.filter((column) =>
    [NO_PART, TOTAL].some((pattern) => nameOf(column).length > 1 && pattern.test(columnKey(nameOf(column)))),
  );
  // Among hundreds of taxa or words, some will have such names.
  if (stray.length > 0 && columns.length <= SEARCHED_COLUMNS)
    return `${listed(stray.map(nameOf), 3)} may not be among them`;
  const between = others.filter((column) => column > columns[0] && column < columns[columns.length - 1]);
  if (between.length > 0) return `${listed(between.map(nameOf), 3)} between them holds no numbers`;
  const mixed = others.filter((column) => {
    const share = shareOfNumbers(table, column);
    return (
      (share > 0 || (Number.isNaN(share) && column > columns[0])) &&
      (column === columns[0] - 1 || column === columns[columns.length - 1] + 1)
    );
  });
  if (mixed.length > 0) return `${listed(mixed.map(nameOf), 2)} beside them has few numbers`;
  const signed = columns.filter(
    (column) => new Set(sampleOf(table, column).filter((cell) => /^\s*[-−]/.test(textOf(cell)))).size > 1,
  );
  if (signed.length > 0) return `${listed(signed.map(nameOf), 3)} has negative numbers`;
  return undefined;
}

/**
 * The columns of the composition: those that add up to 1, to 100 or to a column of totals, or else all the numeric ones if
 * nothing speaks against it. It throws if that is in doubt. `exclude` has other uses, and `count` is the number of parts, if known.
 */
export function guessParts(
  table: Table,
  { exclude = [], count }: { exclude?: readonly number[] | undefined; count?: number | undefined } = {},
): number[] {
  const excluded = new Set(exclude);
  const free = [...table.fields.keys()].filter(
    (column) => !excluded.has(column) && !ROW_NAMES.test(columnKey(table.fields[column].name)),
  );
  const numeric = numericColumns(table, free);
  const namesOf = (columns: number[]): string => {
    const names = columns.map((column) => quoted(table.fields[column].name));
    return names.length > LISTED_COLUMNS ? `${names[0]} to ${names.at(-1)}` : names.join(', ');
  };
  const refuse = (problem: string): never => {
    throw new TableError(`${table.name}: ${problem}.`, 'Name the parts with --parts.');
  };
  if (table.preview.length === 0) throw new TableError(`${table.name}: the table has no rows.`);
  if (numeric.length < 2) refuse('fewer than two columns hold numbers');
  const closed = numeric.length <= SEARCHED_COLUMNS ? closedSets(table, numeric) : [];
  if (closed.length > 1) refuse(`the parts could be ${closed.map(namesOf).join(', or else ')}`);
  const parts = closed[0] ?? numeric;
  const isNumeric = new Set(numeric);
  const doubt =
    closed.length > 0
      ? undefined
      : doubtAbout(
          table,
          numeric,
          free.filter((column) => !isNumeric.has(column)),
        );
  if (doubt) refuse(`the parts are in doubt. The numeric columns are ${namesOf(numeric)}, but ${doubt}`);
  if (count !== undefined && parts.length !== count)
    refuse(`${count} parts are needed, and the table seems to have ${parts.length}: ${namesOf(parts)}`);
  table.notes.push(`Took ${parts.length} columns as the parts: ${namesOf(parts)}.`);
  return parts;
}
