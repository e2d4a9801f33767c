// A taxon may hold more than its listed members do: what was identified no further.
import { quoted } from '../util/wording.js';
import { withPreview } from './blocks.js';
import { TableError } from './errors.js';
import { NumberReader } from './number-reader.js';
import { sampleValues } from './overlap.js';
import { ROUNDED_UNITS, roundingOf } from './sum-column.js';
import type { Block, Cell, Table } from './types.js';

/** Unless the numbers are counts, a smaller share of a taxon may come from rounding to a few significant digits. */
const LEAST_SHARE = 1e-3;

/** Row by row. It is 0 where rounding explains it, and NaN where a cell is no amount. */
function remainderOf(reader: NumberReader, taxon: number, members: number[], rounding: number): Float64Array {
  const whole = reader.read([taxon], true);
  const rest = whole.slice();
  const values = reader.read(members, true);
  for (let i = 0; i < values.length; i++) rest[Math.floor(i / members.length)] -= values[i] >= 0 ? values[i] : NaN;
  const least = (amount: number): number => rounding && ((members.length + 1) * rounding) / 3 + LEAST_SHARE * amount;
  return whole.map((amount, row) => (amount < 0 ? NaN : rest[row] <= least(amount) ? 0 : rest[row]));
}

/**
 * Those of `taxa` that have a remainder in the first rows, and the table with that in place of their whole amount.
 * A remainder that another taxon has only later counts for the nearest of these above it. `parents` is by column.
 */
export async function withRemainders(
  table: Table,
  parents: Map<number, number>,
  taxa: Set<number>,
): Promise<{ table: Table; withRemainder: Set<number> }> {
  if (taxa.size === 0) return { table, withRemainder: taxa };
  const children = Map.groupBy(parents.keys(), (child) => parents.get(child) as number);
  const columns = [...new Set([...taxa, ...parents.keys()])];
  const rows = sampleValues(table, columns);
  const tops = [...columns.keys()].filter((i) => !parents.has(columns[i]));
  const arePercentages = rows.every((row) => Math.abs(tops.reduce((sum, i) => sum + row[i], 0) - 100) < tops.length);
  const rounding = roundingOf(rows) || (arePercentages ? ROUNDED_UNITS : 0);
  const first = new NumberReader(table, table.preview, columns);
  const isThere = (rest: number): boolean => rest > 0;
  const withRemainder = new Set(
    taxa.values().filter((taxon) => remainderOf(first, taxon, children.get(taxon) ?? [], rounding).some(isThere)),
  );
  const membersOf = (taxon: number): number[] =>
    (children.get(taxon) ?? []).flatMap((child) =>
      taxa.has(child) && !withRemainder.has(child) ? membersOf(child) : child,
    );
  const watched = [...taxa].filter((taxon) => withRemainder.has(taxon) || !parents.has(taxon));
  const members = watched.map(membersOf);

  function subtract(block: Block): Block {
    const [reader, own] = [new NumberReader(table, block, columns), [...block.columns]];
    for (const [i, taxon] of watched.entries()) {
      const rest = remainderOf(reader, taxon, members[i], rounding);
      // Twelve digits leave out what only comes from subtracting in binary.
      const cellAt = (value: number, row: number): Cell =>
        Number.isNaN(value) ? block.columns[taxon][row] : Number(value.toPrecision(12));
      if (withRemainder.has(taxon)) own[taxon] = Array.from(rest, cellAt);
      else if (rest.some(isThere))
        throw new TableError(
          'rank',
          `${table.place(block, rest.findIndex(isThere))}: ${quoted(table.fields[taxon].name)} is more than the sum of its members, unlike in the first samples.`,
          'Put this sample first, and the difference becomes a part of its own.',
        );
    }
    return { ...block, columns: own };
  }
  async function* blocks(): AsyncGenerator<Block> {
    for await (const block of table.blocks) yield subtract(block);
  }
  const fields = table.fields.map((field, column) =>
    withRemainder.has(column) ? { ...field, type: 'float64' as const } : field,
  );
  return { table: { ...table, fields, ...(await withPreview(blocks(), fields.length)) }, withRemainder };
}
