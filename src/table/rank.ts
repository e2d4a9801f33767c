import { counted, quoted } from '../util/wording.js';
import { addNote, TableError } from './errors.js';
import {
  emptyTaxon,
  isUnnamed,
  type Lineage,
  lineageOf,
  parseLineage,
  RANKS,
  rankNamed,
  SEPARATOR,
} from './lineage.js';
import { parentColumns } from './overlap.js';
import { type Pool, pooled } from './pool.js';
import { withRemainders } from './remainders.js';
import type { Table } from './types.js';

/** The lineage down to the rank. One that ends sooner gets an empty taxon, so that it is not taken for the parent of others. */
function nameAt({ taxa, separator }: Lineage, rank: number): string {
  const within = taxa.filter((taxon) => taxon.rank <= rank);
  const named = within.slice(0, within.findLastIndex(({ name }) => !isUnnamed(name)) + 1);
  const names = named.map(({ name }) => name);
  const isComplete = named.at(-1)?.rank === rank || (names.length === 1 && /^un/i.test(names[0]));
  return (isComplete ? names : [...names, emptyTaxon(rank)]).join(separator);
}

export function hasLineages({ fields }: Table): boolean {
  return fields.some((field) => lineageOf(field));
}

/** The table with a part for each taxon of one rank. Where it lists both a taxon and its members, each amount counts once. */
export async function atRank(table: Table, rankName: string): Promise<Table> {
  const refuse = (problem: string, remedy: string): never => {
    throw new TableError('rank', `${table.name}: ${problem}.`, remedy);
  };
  const rank = rankNamed(rankName);
  if (rank < 0) refuse(`there is no rank ${quoted(rankName)}`, `--rank takes ${RANKS.join(', ')}.`);
  if (!hasLineages(table))
    refuse(
      'no part is named by a lineage, such as k__Bacteria|p__Firmicutes',
      'If the taxa are rows, pass --transpose with --rank.',
    );
  const kingdoms = new Set(table.fields.map((field) => lineageOf(field)?.taxa[0].name));
  const lineages = new Map<number, Lineage>();
  for (const [column, field] of table.fields.entries()) {
    // A bare name is a kingdom if others go on from it.
    const lineage = lineageOf(field) ?? (kingdoms.has(field.name.trim()) ? parseLineage(`${field.name};`) : undefined);
    if (lineage) lineages.set(column, lineage);
  }
  const rankOf = (column: number): number => lineages.get(column)?.taxa.at(-1)?.rank as number;
  const columns = [...lineages.keys()];
  const lowest = columns.reduce((most, column) => Math.max(most, rankOf(column)), 0);
  if (lowest < rank) refuse(`the lineages end at the rank ${RANKS[lowest]}`, 'Pass that or a higher one to --rank.');

  const parents = parentColumns(table, columns);
  const above = new Set(parents.values().filter((column) => rankOf(column) < rank));
  const { table: own, withRemainder } = await withRemainders(table, parents, above);
  const isCountedElsewhere = (column: number): boolean => {
    const parent = parents.get(column);
    return (above.has(column) && !withRemainder.has(column)) || (parent !== undefined && rankOf(parent) >= rank);
  };
  const pools = new Map<string, Pool>();
  for (const [column, lineage] of lineages) {
    if (isCountedElsewhere(column)) continue;
    const name = nameAt(lineage, rank);
    const key = name.split(SEPARATOR).join(';');
    if (!pools.has(key)) pools.set(key, { name, members: [] });
    pools.get(key)?.members.push(column);
  }
  const bare = table.fields.filter((field, column) => field.isListedPart && !lineages.has(column)).length;
  const counts = `${columns.length + bare} taxa make ${counted(pools.size + bare, 'part')}`;
  addNote(table, 'rank', `${table.name}: at the rank ${RANKS[rank]}, its ${counts}.`);
  const fields = own.fields.map((field, column) => (lineages.has(column) ? { ...field, isListedPart: true } : field));
  const shape = { ...table.shape, rank: RANKS[rank] };
  return (await pooled({ ...own, fields, shape }, [...pools.values()], columns.filter(isCountedElsewhere))).table;
}
