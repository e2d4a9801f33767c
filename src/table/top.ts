// The largest parts, and the rest as one.
import { checkInteger } from '../util/checks.js';
import { counted } from '../util/wording.js';
import { heldBlocks } from './blocks.js';
import { columnKey } from './columns.js';
import { addNote } from './errors.js';
import { pooled, type TableWithParts } from './pool.js';
import { readRows } from './rows.js';
import type { Table } from './types.js';

export const OTHER = 'other';

/** Every row counts alike, whatever its total. */
function addShares(sums: Float64Array, x: Float64Array): void {
  for (let start = 0; start < x.length; start += sums.length) {
    let total = 0;
    for (let i = 0; i < sums.length; i++) total += x[start + i];
    for (let i = 0; i < sums.length; i++) sums[i] += x[start + i] / total;
  }
}

/** Indices among the parts, in the table's order. A part that is already called `other` joins the rest. */
function split(table: Table, names: string[], shares: Float64Array, top: number): { kept: number[]; rest: number[] } {
  checkInteger('top', top, 1);
  const all = [...names.keys()];
  if (top >= names.length) return { kept: all, rest: [] };
  const largest = new Set(
    all
      .filter((i) => columnKey(names[i]) !== OTHER)
      .sort((a, b) => shares[b] - shares[a])
      .slice(0, top),
  );
  const [kept, rest] = [all.filter((i) => largest.has(i)), all.filter((i) => !largest.has(i))];
  const share = rest.reduce((sum, i) => sum + shares[i], 0) / shares.reduce((sum, value) => sum + value);
  addNote(
    table,
    'top',
    `Added up ${counted(rest.length, 'smaller part')} as "${OTHER}", with a mean share of ${(100 * share).toPrecision(3)}%.`,
  );
  return { kept, rest };
}

const namesOf = ({ fields }: Table, parts: readonly number[]): string[] =>
  parts.map((column) => fields[column].name.trim());

/** For compositions that are in memory. `other` has the names of the parts that were added up. */
export function poolTop(
  table: Table,
  parts: readonly number[],
  x: Float64Array,
  top: number | undefined,
): { names: string[]; x: Float64Array; other?: string[] } {
  const names = namesOf(table, parts);
  if (top === undefined) return { names, x };
  const shares = new Float64Array(parts.length);
  addShares(shares, x);
  const { kept, rest } = split(table, names, shares, top);
  if (rest.length === 0) return { names, x };
  const fewer = new Float64Array((x.length / parts.length) * (kept.length + 1));
  for (let start = 0, at = 0; start < x.length; start += parts.length, at++) {
    for (const i of kept) fewer[at++] = x[start + i];
    for (const i of rest) fewer[at] += x[start + i];
  }
  return { names: [...kept.map((i) => names[i]), OTHER], x: fewer, other: rest.map((i) => names[i]) };
}

/**
 * The table with the `top` parts that have the largest mean shares, and the sum of the others as `other`. Finding them takes a
 * pass of its own, over what `reopen` gives. Without `reopen`, the table is held in memory.
 */
export async function keepTopParts(
  table: Table,
  parts: readonly number[],
  top: number,
  { reopen }: { reopen?: (() => Promise<Table>) | undefined } = {},
): Promise<TableWithParts> {
  const own = reopen ? table : { ...table, blocks: await heldBlocks(table) };
  const firstPass = { ...(reopen ? await reopen() : own), notes: [], noteDetails: [] };
  const shares = new Float64Array(parts.length);
  for await (const { x } of readRows(firstPass, { parts, onInvalid: 'skip' })) addShares(shares, x);
  const names = namesOf(table, parts);
  const { kept, rest } = split(table, names, shares, top);
  if (rest.length === 0) return { table: own, parts: [...parts] };
  const pools = kept.map((i) => ({ name: names[i], members: [parts[i]] }));
  return pooled(own, [...pools, { name: OTHER, members: rest.map((i) => parts[i]) }]);
}
