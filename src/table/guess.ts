// Which columns are the parts, judged by the table's first rows.
import { listed, quoted } from '../util/wording.js';
import { textOf } from './cells.js';
import { closedSets, strayColumns } from './closed-sets.js';
import { namesRows, numericColumns, sampleOf, shareOfNumbers } from './column-kinds.js';
import { columnKey } from './columns.js';
import { addNote, TableError } from './errors.js';
import { lineageOf } from './lineage.js';
import { type Clues, longRemedy } from './long-form.js';
import { refuseNestedTaxa, refuseOverlap } from './overlap.js';
import { NAME_PARTS, refusePartlyNumeric } from './partly-numeric.js';
import type { Table } from './types.js';
import { zeroKey } from './zeros.js';

const LISTED_COLUMNS = 20;
/** With more columns of numbers, a table is more likely a wide one of repeated samples. */
const LONG_NUMERIC_COLUMNS = 4;
/** For when the first rows, which may be of one partition, do not show the columns' roles. */
const AS_LONG = 'If it has one row for each sample and part, pass --long SAMPLE,PART,VALUE.';
const OTHERWISE = 'Otherwise, name the parts with --parts.';

/** Unlike a semicolon or a bar, a rank's prefix is a sure sign. */
const KINGDOM = /^\s*([dk]|D_0)__/;

/** Why the numeric columns may not all be parts. */
function doubtAbout(table: Table, columns: number[], others: number[]): string | undefined {
  const namesOf = (some: number[]): string =>
    listed(
      some.map((column) => table.fields[column].name),
      3,
    );
  const stray = strayColumns(table, columns);
  if (stray.length > 0) return `${namesOf(stray)} may not be among them`;
  const between = others.filter((column) => column > columns[0] && column < columns[columns.length - 1]);
  if (between.length > 0) return `${namesOf(between)} between them holds no numbers`;
  const signed = columns.filter(
    (column) => new Set(sampleOf(table, column).filter((cell) => /^\s*[-−][\d.,]/.test(textOf(cell)))).size > 1,
  );
  return signed.length > 0 ? `${namesOf(signed)} has negative numbers` : undefined;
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

/** A part may be called ID. Numbers that name the rows stand first or apart from the parts, or else count upwards. */
function idAmong(table: Table, parts: number[], ids: number[]): number | undefined {
  const rises = (column: number): boolean =>
    sampleOf(table, column).every((cell, row, cells) => row === 0 || Number(cell) > Number(cells[row - 1]));
  const [first, last] = [parts[0], parts[parts.length - 1]];
  const mayBePart = (column: number): boolean =>
    column > 0 &&
    (column === first - 1 || column === last + 1) &&
    columnKey(table.fields[column].name) === 'id' &&
    !table.fields[column].isIndex &&
    !rises(column);
  return numericColumns(table, ids).find((column) => (column > first && column < last) || mayBePart(column));
}

/** Taxa are parts, so those that name the rows need the table turned, and other numbers beside them are likely to be metadata. */
function refuseMisplacedTaxa(table: Table, numeric: number[], others: number[]): void {
  const { name, fields } = table;
  const isTaxon = (column: number): boolean => !!(fields[column].isListedPart || lineageOf(fields[column]));
  const [taxa, rest] = [numeric.filter(isTaxon), numeric.filter((column) => !isTaxon(column))];
  if (rest.length > 0 && (table.shape.rank || taxa.some((column) => KINGDOM.test(fields[column].name))))
    throw new TableError(
      'parts',
      `${name}: the parts are in doubt, as there are numbers beside the taxa, in ${namesOf(table, rest)}.`,
      `If those are no parts, name the parts by position, such as --parts @${taxa[0] + 1}:@${taxa[taxa.length - 1] + 1}.`,
    );
  const lineages = others.find((column) => sampleOf(table, column).some((cell) => KINGDOM.test(textOf(cell))));
  if (lineages !== undefined && taxa.length === 0)
    throw new TableError(
      'transpose',
      `${name}: the rows seem to be taxa, as the column ${namesOf(table, [lineages])} has lineages.`,
      `If the samples are columns, pass --transpose. ${OTHERWISE}`,
    );
}

function guessAmong(table: Table, columns: number[]): number[] {
  const isId = (column: number): boolean => namesRows(table, column);
  const [ids, free] = [columns.filter(isId), columns.filter((column) => !isId(column))];
  const asLong = (clues: Clues = {}): string | undefined =>
    longRemedy(
      table.fields.map(({ name }) => name),
      table.preview,
      { ...clues, hasNoOrder: table.fields.some(({ isPartition }) => isPartition) },
    );
  const refuse = (problem: string): never => {
    const isSplit = numeric.length === 1 && table.fields.some(({ isPartition }) => isPartition);
    const remedy = numeric.length <= LONG_NUMERIC_COLUMNS && (asLong() ?? (isSplit && AS_LONG));
    if (remedy) throw new TableError('long', `${table.name}: ${problem}.`, `${remedy} ${OTHERWISE}`);
    throw new TableError('parts', `${table.name}: ${problem}.`, NAME_PARTS);
  };
  const zeros = table.shape.zero && new Set(table.shape.zero.map(zeroKey));
  const numeric = free.filter((column) => shareOfNumbers(table, column, zeros) >= 0.5);
  const others = new Set(free);
  for (const column of numeric) others.delete(column);
  refuseNestedTaxa(table, numeric);
  const closed = closedSets(table, numeric);
  if (closed.length > 1)
    refuse(`the parts could be ${closed.map(({ parts }) => namesOf(table, parts)).join(', or else ')}`);
  const { parts, rival } = closed[0] ?? { parts: numeric };
  const remedy = closed.length === 0 && asLong({ closed: true });
  if (remedy)
    throw new TableError('long', `${table.name}: the numbers add up down a column, and not along the rows.`, remedy);
  if (numeric.length > 1 || (numeric.length === 1 && !asLong()))
    refusePartlyNumeric(table, { parts, free, others, misses: closed[0]?.misses });
  if (numeric.length < 2) refuse('fewer than two columns hold numbers');
  if (rival !== undefined)
    refuse(`${namesOf(table, parts)} add up about as well with ${namesOf(table, [rival])} as without it`);
  if (closed.length > 0) return parts;
  const ifLong = asLong({ varying: numeric });
  if (ifLong)
    throw new TableError(
      'long',
      `${table.name}: the numbers seem to be one column of values, and others that describe them.`,
      `${ifLong} ${OTHERWISE}`,
    );
  refuseMisplacedTaxa(table, numeric, [...ids, ...others]);
  const [doubt, id] = [doubtAbout(table, numeric, [...others]), idAmong(table, numeric, ids)];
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
