// Which columns hold numbers, and which of those are the parts, judged by the table's first rows.
import { SUM_TOLERANCE } from '../index.js';
import { listed, quoted } from '../util/wording.js';
import { isBlank, isMissing, textOf } from './cells.js';
import { columnKey } from './columns.js';
import { addNote, TableError } from './errors.js';
import { lineageOf } from './lineage.js';
import { longRemedy } from './long-form.js';
import { looksNumeric } from './numbers.js';
import { refuseNestedTaxa, refuseOverlap, SAMPLE_ROWS, SEARCHED_COLUMNS, sampleValues } from './overlap.js';
import type { Cell, Table } from './types.js';
import { mayMeanZero, zeroKey, zeroRemedy } from './zeros.js';

const LISTED_COLUMNS = 20;
/** With more columns of numbers, a table is more likely a wide one of repeated samples. */
const LONG_NUMERIC_COLUMNS = 4;
/** For when the first rows, which may be of one partition, do not show the columns' roles. */
const AS_LONG = 'If it has one row for each sample and part, pass --long SAMPLE,PART,VALUE.';
const NAME_PARTS = 'Name the parts with --parts.';

/** A number with something stuck to it, such as `65;;`, `12 kg` or `(4)`. */
const SPOILT_NUMBER = /^[^\p{L}\d[{]*(\d(?:[\d.,]*\d)?)(\s+\S{1,5}|[^\p{L}\d]*)$/u;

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

function isMeasurement(cell: Cell): boolean {
  return looksNumeric(cell) || /^\s*[<>≤≥]=?\s*[\d.,]+\s*%?$/.test(textOf(cell));
}

/** Among the cells that are not missing. Those that are in `zeros` count as numbers. */
function shareOfNumbers(table: Table, column: number, zeros?: Set<string>): number {
  const presentIn = (cells: Cell[]): Cell[] => cells.filter((cell) => !isMissing(cell));
  let present = presentIn(sampleOf(table, column));
  if (present.length === 0) present = presentIn(Array.from(table.preview.columns[column])).slice(0, SAMPLE_ROWS);
  return present.filter((cell) => isMeasurement(cell) || zeros?.has(zeroKey(cell))).length / present.length;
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

interface ClosedSet {
  parts: number[];
  /** A neighbour with which they add up about as well. */
  rival: number | undefined;
}

/** The sets of columns that add up to 1, to 100 or to a column of totals. */
function closedSets(table: Table, columns: number[]): ClosedSet[] {
  const rows = sampleValues(table, columns, true);
  const sums = rows.map((row) => {
    const running = new Float64Array(row.length + 1);
    for (let i = 0; i < row.length; i++) running[i + 1] = running[i] + row[i];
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
  return apart.map(({ first, last, error }) => {
    const longer = runs.find(
      (run) => run.first <= first && run.last >= last && run.last - run.first > last - first && run.error <= 2 * error,
    );
    return {
      parts: columns.slice(first, last + 1),
      rival: longer && columns[longer.first < first ? first - 1 : last + 1],
    };
  });
}

function hasNameOfNoPart({ fields }: Table, column: number): boolean {
  const key = columnKey(fields[column].name);
  return key.length > 1 && (NO_PART.test(key) || TOTAL.test(key)) && !lineageOf(fields[column]);
}

/** Why the numeric columns may not all be parts. */
function doubtAbout(table: Table, columns: number[], others: number[]): string | undefined {
  const namesOf = (some: number[]): string =>
    listed(
      some.map((column) => table.fields[column].name),
      3,
    );
  const stray = columns.filter((column) => hasNameOfNoPart(table, column));
  // Among hundreds of taxa or words, some will have such names.
  if (stray.length > 0 && columns.length <= SEARCHED_COLUMNS) return `${namesOf(stray)} may not be among them`;
  const between = others.filter((column) => column > columns[0] && column < columns[columns.length - 1]);
  if (between.length > 0) return `${namesOf(between)} between them holds no numbers`;
  const signed = columns.filter(
    (column) => new Set(sampleOf(table, column).filter((cell) => /^\s*[-−][\d.,]/.test(textOf(cell)))).size > 1,
  );
  return signed.length > 0 ? `${namesOf(signed)} has negative numbers` : undefined;
}

/** Throws if a column in or beside the run could be a part. `isComplete` says that all rows add up without it. */
function refusePartlyNumeric(
  table: Table,
  run: number[],
  free: number[],
  others: Set<number>,
  isComplete: boolean,
): void {
  const near = free.slice(Math.max(0, free.indexOf(run[0]) - 1), free.indexOf(run[run.length - 1]) + 2);
  for (const column of near.filter((column) => others.has(column))) {
    const cells = Array.from(table.preview.columns[column]);
    const unread = cells.filter((cell) => !isMeasurement(cell));
    const isEmpty = cells.every(isMissing);
    const hasOnlyZeros = unread.every((cell) => mayMeanZero(cell) || isMissing(cell));
    const hasNumbers =
      unread.length < cells.length || unread.some((cell) => looksNumeric(SPOILT_NUMBER.exec(textOf(cell))?.[1]));
    const { name, type } = table.fields[column];
    // A file may state that a column has numbers, or have them only further on.
    const mayFill = !isBlank(name) && (/int|float/.test(type) || !!table.preview.files || cells.length >= SAMPLE_ROWS);
    if (isEmpty ? !mayFill && (isComplete || column < run[0]) : !hasNumbers && !hasOnlyZeros) continue;
    const example = unread.find((cell) => !isBlank(cell));
    const blanks = isEmpty ? 'is empty in the first rows' : 'has empty cells';
    const cause = example === undefined ? blanks : `has cells such as ${quoted(textOf(example))}`;
    const problem = `${table.name}: the column ${quoted(name)} could be a part, but ${cause}.`;
    if (hasOnlyZeros && !isEmpty)
      throw new TableError(
        'zero',
        problem,
        `${zeroRemedy(unread, table.shape.zero)} If it is no part, name the parts with --parts.`,
      );
    throw new TableError('parts', problem, NAME_PARTS);
  }
}

function namesOf({ fields }: Table, columns: number[]): string {
  const names = columns.map((column) => quoted(fields[column].name));
  return names.length > LISTED_COLUMNS ? `${names[0]} to ${names.at(-1)}` : names.join(', ');
}

/** Blocks of columns under the same headings, such as votes and then shares, are not one composition. */
function refuseRepeatedNames({ name, fields }: Table, parts: number[]): void {
  const seen = new Set<string>();
  for (const [i, column] of parts.entries()) {
    const heading = fields[column].name.trim();
    // A list of taxa may have several that are called alike.
    if (seen.has(heading) && !fields[column].isListedPart)
      throw new TableError(
        'parts',
        `${name}: two columns of numbers are called ${quoted(heading)}.`,
        `Name the parts by position, such as --parts @${parts[0] + 1}:@${parts[i - 1] + 1}.`,
      );
    seen.add(heading);
  }
}

/** A part may be called ID. Numbers that name the rows stand before the parts, or else count upwards. */
function idAmong(table: Table, parts: number[], ids: number[]): number | undefined {
  const rises = (column: number): boolean =>
    sampleOf(table, column).every((cell, row, cells) => row === 0 || Number(cell) > Number(cells[row - 1]));
  const last = parts[parts.length - 1];
  return numericColumns(table, ids).find(
    (column) =>
      column > parts[0] &&
      (column < last || (column === last + 1 && columnKey(table.fields[column].name) === 'id' && !rises(column))),
  );
}

function guessAmong(table: Table, columns: number[]): number[] {
  const isId = (column: number): boolean => ROW_NAMES.test(columnKey(table.fields[column].name));
  const [ids, free] = [columns.filter(isId), columns.filter((column) => !isId(column))];
  const asLong = (closed: boolean): string | undefined =>
    longRemedy(
      table.fields.map(({ name }) => name),
      table.preview,
      { closed, hasNoOrder: table.fields.some(({ isPartition }) => isPartition) },
    );
  const refuse = (problem: string): never => {
    const isSplit = numeric.length === 1 && table.fields.some(({ isPartition }) => isPartition);
    const remedy = numeric.length <= LONG_NUMERIC_COLUMNS && (asLong(false) ?? (isSplit && AS_LONG));
    if (remedy)
      throw new TableError('long', `${table.name}: ${problem}.`, `${remedy} Otherwise, name the parts with --parts.`);
    throw new TableError('parts', `${table.name}: ${problem}.`, NAME_PARTS);
  };
  const zeros = table.shape.zero && new Set(table.shape.zero.map(zeroKey));
  const numeric = free.filter((column) => shareOfNumbers(table, column, zeros) >= 0.5);
  const others = new Set(free);
  for (const column of numeric) others.delete(column);
  refuseNestedTaxa(table, numeric);
  const closed = numeric.length > 1 && numeric.length <= SEARCHED_COLUMNS ? closedSets(table, numeric) : [];
  if (closed.length > 1)
    refuse(`the parts could be ${closed.map(({ parts }) => namesOf(table, parts)).join(', or else ')}`);
  const { parts, rival } = closed[0] ?? { parts: numeric };
  const remedy = closed.length === 0 && asLong(true);
  if (remedy)
    throw new TableError('long', `${table.name}: the numbers add up down a column, and not along the rows.`, remedy);
  if (numeric.length > 1 || (numeric.length === 1 && !asLong(false)))
    refusePartlyNumeric(table, parts, free, others, closed.length > 0 && table.preview.length < SAMPLE_ROWS);
  if (numeric.length < 2) refuse('fewer than two columns hold numbers');
  if (rival !== undefined)
    refuse(`${namesOf(table, parts)} add up about as well with ${namesOf(table, [rival])} as without it`);
  const doubt = closed.length === 0 && doubtAbout(table, numeric, [...others]);
  const id = closed.length === 0 ? idAmong(table, numeric, ids) : undefined;
  if (id !== undefined) refuse(`the column ${namesOf(table, [id])} could be a part, or name the rows`);
  if (doubt) refuse(`the parts are in doubt. The numeric columns are ${namesOf(table, numeric)}, but ${doubt}`);
  return parts;
}

/**
 * The columns of the composition: those that add up to 1, to 100 or to a column of totals, or else all the numeric ones if
 * nothing speaks against it. It throws if that is in doubt. `exclude` has other uses, and `count` is the number of parts, if known.
 */
export function guessParts(
  table: Table,
  { exclude = [], count }: { exclude?: readonly number[] | undefined; count?: number | undefined } = {},
): number[] {
  const { name, fields } = table;
  if (table.preview.length === 0) throw new TableError('empty', `${name}: the table has no rows.`);
  const excluded = new Set(exclude);
  const free = [...fields.keys()].filter((column) => !excluded.has(column));
  const parts = table.shape.long
    ? free.filter((column) => fields[column].isListedPart)
    : guessAmong(
        table,
        free.filter((column) => !fields[column].isPartition),
      );
  refuseRepeatedNames(table, parts);
  refuseOverlap(table, parts);
  if (parts.length < 2 || parts.length !== (count ?? parts.length))
    throw new TableError(
      'parts',
      `${name}: ${count ?? 2} parts are needed, and the table seems to have ${parts.length}: ${namesOf(table, parts)}.`,
      NAME_PARTS,
    );
  addNote(table, 'parts', `Took ${parts.length} columns as the parts: ${namesOf(table, parts)}.`);
  return parts;
}
