import type { Model } from '../regression/index.js';
import { columnKey } from '../table/columns.js';
import { Columns, guessParts, type Table } from '../table/index.js';
import { quoted } from '../table/wording.js';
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

/** The model's parts by name. `list` may give other columns, in the model's order. */
export function partColumnsFor(model: Model, table: Table, list: string | undefined): number[] {
  const columns = new Columns(table);
  const byName = (): number[] => model.parts.map((part) => columns.find(part, "the model's parts"));
  if (list === undefined) return byName();
  const listed = columns.select(list, '--parts');
  if (listed.length !== model.parts.length)
    throw new Error(`--parts names ${listed.length} columns and the model has ${model.parts.length}.`);
  const names = listed.map((column) => table.fields[column].name);
  const places = new Map(model.parts.map((part, i) => [columnKey(part), i]));
  if (names.every((name) => places.has(columnKey(name)))) return byName();
  const misplaced = names.findIndex((name, i) => (places.get(columnKey(name)) ?? i) !== i);
  if (misplaced < 0) return listed;
  throw new Error(`--parts has ${quoted(names[misplaced])} where the model has ${quoted(model.parts[misplaced])}.`);
}
