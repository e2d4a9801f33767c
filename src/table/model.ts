import type { Model } from '../regression/index.js';
import { listed, quoted } from '../util/wording.js';
import { hasAmounts, hasNameOfNoPart, namesRows } from './column-kinds.js';
import { Columns, columnKey } from './columns.js';
import { addNote, TableError } from './errors.js';
import { parseLineage } from './lineage.js';
import { refuseOverlap } from './overlap.js';
import { pooled, type TableWithParts } from './pool.js';
import { checkedReading } from './reading.js';
import { OTHER } from './top.js';
import type { PredictorColumn, Table, TableReading } from './types.js';

const LEAVE_OUT = "To leave them out, name the model's parts with --parts. A fit with --top has a part for all others.";

/** A model's predictors, found in the table by name. */
export function modelPredictors(table: Table, { predictors }: Model): PredictorColumn[] {
  const columns = new Columns(table);
  return predictors.map(({ name, levels, date }) => ({
    name,
    column: columns.find(name, "the model's predictors"),
    kind: levels ?? (date ? 'text' : 'numbers'),
  }));
}

/** `list` gives other columns, in the model's order, unless it names the model's own. */
function listedParts(table: Table, { parts }: Model, list: string): number[] {
  const columns = new Columns(table);
  const given = columns.select(list, '--parts');
  if (given.length !== parts.length)
    throw new TableError('parts', `--parts names ${given.length} columns and the model has ${parts.length}.`);
  const names = given.map((column) => table.fields[column].name);
  const places = new Map(parts.map((part, i) => [columnKey(part), i]));
  if (names.every((name) => places.has(columnKey(name))))
    return parts.map((part) => given[names.findIndex((name) => name.trim() === part)] ?? columns.find(part));
  const misplaced = names.findIndex((name, i) => (places.get(columnKey(name)) ?? i) !== i);
  if (misplaced < 0) return given;
  throw new TableError(
    'parts',
    `--parts has ${quoted(names[misplaced])} where the model has ${quoted(parts[misplaced])}.`,
  );
}

/** Those of `unseen` that could be parts, and that no other amounts separate from `parts`. */
function unseenBeside(table: Table, parts: Set<number>, unseen: Set<number>): number[] {
  const amounts = [...table.fields.keys()].filter((column) => parts.has(column) || hasAmounts(table, column));
  const mayBePart = (column: number): boolean =>
    unseen.has(column) && !parts.has(column) && !namesRows(table, column) && !hasNameOfNoPart(table, column);
  return amounts.filter((column, i) => (parts.has(amounts[i - 1]) || parts.has(amounts[i + 1])) && mayBePart(column));
}

/** The parts of the table beyond the model's own: those that were added up as `other`, and any that the fit did not see. */
function furtherParts(table: Table, model: Model, reading: TableReading, own: Set<number>): number[] {
  const { fields } = table;
  const pooledBefore = new Set([...(reading.other ?? []), ...(reading.other ? [OTHER] : [])].map(columnKey));
  const noParts = new Set([...(reading.unused ?? []), ...model.predictors.map(({ name }) => name)].map(columnKey));
  const rest = [...fields.keys()].filter((column) => !own.has(column) && !noParts.has(columnKey(fields[column].name)));
  const further = rest.filter(
    (column) => fields[column].isListedPart || pooledBefore.has(columnKey(fields[column].name)),
  );
  const namesOf = (columns: number[]): string =>
    listed(
      columns.map((column) => fields[column].name),
      5,
    );
  if (!reading.other && further.length > 0)
    throw new TableError('parts', `${table.name}: the model has no part for ${namesOf(further)}.`, LEAVE_OUT);
  // Results are called mean_sand and the like.
  const parts = new Set(model.parts);
  const isResult = (name: string): boolean => name.matchAll(/_/g).some(({ index }) => parts.has(name.slice(index + 1)));
  const unseen = rest.filter((column) => !fields[column].isMetadata && !isResult(fields[column].name));
  const doubtful = fields.some(({ isListedPart }) => isListedPart)
    ? []
    : unseenBeside(table, new Set([...own, ...further]), new Set(unseen));
  if (doubtful.length > 0)
    throw new TableError(
      'parts',
      `${table.name}: the fit did not see ${namesOf(doubtful)}, which may ${reading.other ? `belong to "${OTHER}"` : 'be a part'}.`,
      reading.other ? 'Name all the parts with --parts.' : LEAVE_OUT,
    );
  return further;
}

/** The names as the table has them. Programs punctuate a lineage in their own ways. */
function spellingsIn({ fields }: Table, columns: Columns, names: readonly string[]): string[] {
  const keyOf = (name: string): string => columnKey(name).replace(/[^\p{L}\d_]+/gu, '.');
  const [own, wanted] = [fields.map(({ name }) => name), names].map((all) => Map.groupBy(all, keyOf));
  return names.map((name) => {
    const [alike, isClear] = [own.get(keyOf(name)), wanted.get(keyOf(name))?.length === 1];
    return !columns.has(name) && parseLineage(name) && isClear && alike?.length === 1 ? alike[0] : name;
  });
}

/**
 * A model's parts, found by name, and the table that has them. If the model has `other`, the further parts are added up. A
 * part that a long table or a list of taxa does not mention is 0.
 */
export async function modelParts(table: Table, model: Model, list?: string): Promise<TableWithParts> {
  const columns = new Columns(table);
  const reading = checkedReading(model.reading, "The model's reading.");
  const find = (part: string): number => columns.find(part, "the model's parts");
  const listsParts = table.fields.some(({ isListedPart }) => isListedPart);
  // The model's own names only say to leave the other parts out, so the table need not have them all.
  const keepsOwn =
    listsParts &&
    !reading.other &&
    !!reading.unused &&
    list?.split(',').map(columnKey).sort().join() === model.parts.map(columnKey).sort().join();
  if (list !== undefined && !reading.other && !keepsOwn) return { table, parts: listedParts(table, model, list) };
  if (!reading.unused) return { table, parts: model.parts.map(find) };
  const names = reading.other ? model.parts.slice(0, -1) : model.parts;
  const spelt = spellingsIn(table, columns, names);
  const mayLack = listsParts && [...spelt, ...(reading.other ?? [])].some((name) => columns.has(name));
  const pools = names.map((name, i) => ({ name, members: mayLack && !columns.has(spelt[i]) ? [] : [find(spelt[i])] }));
  const own = new Set(pools.flatMap(({ members }) => members));
  const further =
    list === undefined
      ? furtherParts(table, model, reading, own)
      : (keepsOwn ? [] : columns.select(list, '--parts')).filter((column) => !own.has(column));
  refuseOverlap(
    table,
    [...own, ...further].sort((a, b) => a - b),
  );
  const absent = pools.filter(({ members }) => members.length === 0).map(({ name }) => name);
  if (absent.length > 0)
    addNote(table, 'absent-parts', `${table.name}: took as 0 the parts that it does not list: ${listed(absent, 5)}.`);
  if (reading.other) return pooled(table, [...pools, { name: OTHER, members: further }]);
  return absent.length > 0 ? pooled(table, pools) : { table, parts: [...own] };
}
