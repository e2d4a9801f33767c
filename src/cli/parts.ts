import { Columns, guessParts } from '../table/index.js';
import type { Input } from './input.js';

/** Those of `--parts`, or else a guess among the columns that have no other use. */
export function partColumns(
  { table, joined }: Input,
  list: string | undefined,
  used: number[],
  count?: number,
): number[] {
  if (list === undefined) return guessParts(table, { exclude: [...joined, ...used], count });
  const parts = new Columns(table).select(list, '--parts');
  if (parts.length < 2) throw new Error('--parts must name at least two columns.');
  return parts;
}
