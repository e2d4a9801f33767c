// Parts that contain one another are no composition, as they count the same amounts twice.

import { listed, quoted } from '../util/wording.js';
import { TableError } from './errors.js';
import { lineageOf } from './lineage.js';
import { NumberReader } from './number-reader.js';
import { findSum } from './sum-column.js';
import type { Table } from './types.js';

export const SAMPLE_ROWS = 1000;

/** Rounding may leave a taxon a little below the sum of its members. */
const ROUNDING = 0.98;

/** The first rows' values of some parts, row by row. What is no number is 0, or with `prefersWhole` its row is left out, if few are. */
export function sampleValues(table: Table, columns: readonly number[], prefersWhole = false): Float64Array[] {
  const width = columns.length;
  // The whole of the first block settles the decimal mark, as it does when the rows are read.
  const values = new NumberReader(table, table.preview, columns).read(columns, true);
  const rows = Array.from({ length: Math.min(SAMPLE_ROWS, table.preview.length) }, (_, row) =>
    values.subarray(row * width, (row + 1) * width),
  );
  const whole = prefersWhole ? rows.filter((row) => row.every(Number.isFinite)) : [];
  const chosen = whole.length > Math.max(2, 0.75 * rows.length) ? whole : rows;
  return chosen.map((row) => row.map((value) => (Number.isFinite(value) ? Math.abs(value) : 0)));
}

/**
 * For each column that lies within another, the nearest such. It is empty unless the numbers bear that out, as some programs
 * name the reads that they cannot place further by the bare lineage.
 */
export function parentColumns(table: Table, columns: readonly number[]): Map<number, number> {
  const paths = columns.map((column) => {
    const field = table.fields[column];
    return lineageOf(field)?.taxa.map((taxon) => taxon.name) ?? [field.name.trim()];
  });
  const byPath = new Map(paths.map((path, i) => [path.join(';'), i]));
  const pairs = paths.flatMap((path, child) => {
    for (let depth = path.length - 1; depth > 0; depth--) {
      const parent = byPath.get(path.slice(0, depth).join(';'));
      if (parent !== undefined) return { child, parent };
    }
    return [];
  });
  if (pairs.length === 0) return new Map();
  const [parents, exceeded] = [new Set(pairs.map(({ parent }) => parent)), new Set<number>()];
  const filled = new Set(parents);
  for (const values of sampleValues(table, columns)) {
    const members = new Float64Array(columns.length);
    for (const { child, parent } of pairs) members[parent] += values[child];
    for (const parent of parents) {
      if (values[parent] < ROUNDING * members[parent]) exceeded.add(parent);
      if (members[parent] < ROUNDING * values[parent]) filled.delete(parent);
    }
  }
  // Where a lineage only describes its row, that is mostly a sequence which could be placed no further. So more proof is needed.
  const describes = columns.some((column) => table.fields[column].lineage !== undefined);
  if (describes ? exceeded.size > 0 || filled.size === 0 : 2 * exceeded.size > parents.size) return new Map();
  return new Map(pairs.map(({ child, parent }) => [columns[child], columns[parent]]));
}

export function refuseNestedTaxa(table: Table, columns: readonly number[]): void {
  for (const [child, parent] of parentColumns(table, columns))
    throw new TableError(
      'rank',
      `${table.name}: the parts are taxa of several ranks, and ${quoted(table.fields[parent].name)} contains ${quoted(table.fields[child].name)}.`,
      'Choose one rank with --rank, such as --rank phylum.',
    );
}

/** Throws if the names or the first rows show that one of the parts contains others. */
export function refuseOverlap(table: Table, parts: readonly number[]): void {
  refuseNestedTaxa(table, parts);
  // A sum of parts that was made here has had its terms checked.
  if (parts.length < 3 || table.keepsTotals || table.preview.partFaults) return;
  const found = findSum(sampleValues(table, parts), parts.length);
  if (!found) return;
  const [sum, ...terms] = [found.sum, ...found.terms].map((i) => table.fields[parts[i]].name);
  const isRun = found.terms[terms.length - 1] - found.terms[0] < terms.length;
  const named = isRun ? `${quoted(terms[0])} to ${quoted(terms[terms.length - 1])}` : listed(terms, 5);
  throw new TableError(
    'parts',
    `${table.name}: the column ${quoted(sum)} is the sum of ${named}, so they cannot all be parts.`,
    'Name the parts with --parts. If it is a part after all, pass --keep-totals.',
  );
}
