// Several files of the same columns, as one table.

import { listed, quoted } from '../../util/wording.js';
import { columnKey } from '../columns.js';
import { TableError } from '../errors.js';
import { hasOnlyPoints, withStartJoined } from '../first-block.js';
import type { Block, Cell, Field, NamedSource, OpenOptions, Table } from '../types.js';
import { type OpenFile, openFile } from './file.js';
import type { Note } from './format.js';

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';
const PARTITION = { type: 'text', isPartition: true, notation: { mark: '.', prefersPoints: true } } as const;

/** The columns that a file's folders give it, as in `votes/year=2020/part-0.parquet`. */
function partitionsOf(name: string, own: Field[]): [string, Cell][] {
  const pairs = name
    .split(/[/\\]/)
    .slice(0, -1)
    .flatMap((folder) => {
      // A plus sign is itself in these names, which are otherwise escaped as a URL's query is.
      const pair = /^[^=]+=/.test(folder) ? [...new URLSearchParams(folder.replace(/[+&]/g, encodeURIComponent))] : [];
      return pair.map(([key, value]): [string, Cell] => [key, value === NULL_PARTITION ? null : value]);
    });
  return pairs.filter(([key]) => !own.some((field) => columnKey(field.name) === columnKey(key)));
}

const byBlock = (field: Field): Field => ({
  ...field,
  notation: field.notation && { ...field.notation, isPerBlock: true },
});

/** Columns are matched by name, and those of one name by their order. */
function keysOf(fields: Field[]): string[] {
  const counts = new Map<string, number>();
  return fields.map(({ name }) => {
    const key = columnKey(name);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return `${key}\n${counts.get(key)}`;
  });
}

/** A type that holds the values of both. */
function widened(a: Field, b: Field): Field {
  if (a.type === b.type && JSON.stringify(a.clock) === JSON.stringify(b.clock)) return a;
  const both = `${a.type} ${b.type}`;
  const type = /^int\d+ int\d+$/.test(both)
    ? 'int64'
    : /^(u?int|float)\d+ (u?int|float)\d+$/.test(both)
      ? 'float64'
      : 'text';
  return { ...a, type, clock: undefined };
}

/** All headers are checked before any row is read. */
export async function openFiles(sources: NamedSource[], options: OpenOptions, note: Note): Promise<OpenFile> {
  if (sources.length === 0) throw new TableError('empty', `${options.name ?? 'the table'}: there are no files.`);
  let [current, rowsBefore] = [0, 0];
  const onProgress: OpenOptions['onProgress'] = ({ rows, fraction }) =>
    options.onProgress?.({ rows: rowsBefore + rows, fraction: fraction && (current + fraction) / sources.length });
  const open = (i: number, tell: Note) => openFile(sources[i], { ...options, onProgress }, tell);

  let fields: Field[] = [];
  let hasPercentages = false;
  const files: { kept: OpenFile | undefined; partitions: Cell[]; order: number[]; place?: Table['place'] }[] = [];
  for (const [i, { name, source }] of sources.entries()) {
    // A file that can be opened again is, so that no more than two are in memory.
    const isKept = i === 0 || !('size' in source || 'byteLength' in source);
    const file = await open(i, isKept ? note : () => {});
    if (!isKept) file.close?.();
    const partitions = partitionsOf(name, file.fields);
    const own = [...file.fields.map(byBlock), ...partitions.map(([name]): Field => ({ ...PARTITION, name }))];
    if (i === 0) fields = own;
    hasPercentages ||= own.some((field) => field.percentLines);
    const places = new Map(keysOf(own).map((key, column) => [key, column]));
    const order = keysOf(fields).map((key) => places.get(key) ?? -1);
    if (order.includes(-1) || own.length > fields.length) {
      const difference = order.includes(-1)
        ? `it lacks the column ${quoted(fields[order.indexOf(-1)].name)} of`
        : `it has ${listed(
            own.filter((_, column) => !order.includes(column)).map((field) => field.name),
            3,
          )}, unlike`;
      throw new TableError(
        'different-columns',
        `${name}: ${difference} ${sources[0].name}. Files that are read together need the same columns.`,
      );
    }
    fields = fields.map((field, column) => widened(field, own[order[column]]));
    files.push({ kept: isKept ? file : undefined, partitions: partitions.map(([, value]) => value), order });
  }
  if (sources.length > 1) note('files', `Read ${sources.length} files as one table.`);

  async function* blocks(): AsyncGenerator<Block> {
    for (const [i, entry] of files.entries()) {
      const { kept, partitions, order } = entry;
      current = i;
      const file = kept ?? (await open(i, note));
      entry.kept = undefined;
      entry.place = file.place;
      // Each file has its own percentages.
      for (const [column, field] of fields.entries()) {
        const own = file.fields[order[column]];
        if (own) field.percentLines = own.percentLines;
      }
      let rows = 0;
      for await (const block of file.blocks) {
        const all = [...block.columns, ...partitions.map((value) => new Array<Cell>(block.length).fill(value))];
        rows += block.length;
        const [columns, { notation }] = [order.map((column) => all[column]), file.fields[0]];
        yield { ...block, columns, notation, files: new Int32Array(block.length).fill(i) };
      }
      rowsBefore += rows;
    }
  }
  const place: Table['place'] = (block, row, column) => {
    const line = files[block.files?.[row] ?? 0].place?.(block, row);
    return column === undefined ? `${line}` : `${line}, column ${quoted(fields[column].name)}`;
  };
  const name = options.name ?? `${sources[0].name}${sources.length > 1 ? ` and ${sources.length - 1} more` : ''}`;
  return { name, fields, place, blocks: hasPercentages ? blocks() : withStartJoined(blocks(), hasOnlyPoints) };
}
