// Taxa that are named by their lineage, as MetaPhlAn, QIIME 2 and Kraken write it.
import type { Field } from './types.js';

export const RANKS = ['kingdom', 'phylum', 'class', 'order', 'family', 'genus', 'species', 'strain'];

const RANK_LETTERS = 'kpcofgst';
const PREFIX = /^(?:([dkpcofgst])|D_\d+)?__/;
/** R writes a point in place of each of a column name's other characters. */
export const SEPARATOR = /\||; ?|\.+(?=(?:[pcofgst]|D_\d+)?__)/;
const NO_TAXON = /^(unclassified|unassigned|unknown|unmapped)$/i;

export interface Lineage {
  /** From the top, each with its index in `RANKS`. */
  taxa: { name: string; rank: number }[];
  separator: string;
}

export function rankNamed(name: string): number {
  const key = name.trim().toLowerCase();
  return ['domain', 'superkingdom', 'd'].includes(key)
    ? 0
    : Math.max(RANKS.indexOf(key), [...RANK_LETTERS].indexOf(key));
}

/** A taxon's prefix, such as `p__`, gives its rank. Without one, it is a rank below the taxon before it. */
export function parseLineage(text: string): Lineage | undefined {
  const separator = SEPARATOR.exec(text)?.[0];
  if (!separator && !PREFIX.test(text.trim()) && !NO_TAXON.test(text.trim())) return undefined;
  let rank = -1;
  const taxa = text
    .replace(/[;\s]+$/, '')
    .split(SEPARATOR)
    .map((piece) => {
      const name = piece.trim();
      const letter = PREFIX.exec(name)?.[1];
      rank = letter ? rankNamed(letter) : rank + 1;
      return { name, rank };
    });
  return { taxa, separator: separator ?? ';' };
}

export function lineageOf({ lineage, name }: Field): Lineage | undefined {
  return parseLineage(lineage ?? name);
}

/** An empty rank, such as `g__`, stands for reads that were not told apart at that rank. */
export function isUnnamed(taxon: string): boolean {
  return taxon.replace(PREFIX, '') === '';
}

export function emptyTaxon(rank: number): string {
  return `${RANK_LETTERS[rank]}__`;
}
