// Turns a table that has one row for each sample and part into one that has a row for each sample.

import { counted, listed, quoted } from '../util/wording.js';
import { pickRows, rowsPerBlock, wholeOf, withPreview } from './blocks.js';
import { labelOf } from './cells.js';
import { Columns, columnKey } from './columns.js';
import { addNote, TableError } from './errors.js';
import { MAX_COLUMNS } from './limits.js';
import { isTotalRow, subtotalParts, withoutSubtotalSamples } from './long-totals.js';
import { withOneMark } from './one-mark.js';
import { KEEP_TOTALS } from './read/totals.js';
import type { Block, Cell, Field, Table } from './types.js';

export interface Roles {
  /** Several columns may name a sample together. */
  sample: number[];
  part: number;
  value: number;
}

/** The file's row for each of a sample's parts, by the part's index. */
export type Sample = Map<number, number>;

type Groups = { samples: Sample[]; parts: string[] };

function rolesIn(table: Table, list: string): Roles {
  const columns = new Columns(table).select(list, '--long');
  if (columns.length < 3)
    throw new TableError(
      'long',
      `${table.name}: a long table needs columns for the sample, the part and the value.`,
      'Pass --long SAMPLE,PART,VALUE.',
    );
  const [part, value] = columns.splice(-2);
  return { sample: columns, part, value };
}

/** Samples and parts keep the order in which they first appear. `sums` are parts that count as totals. */
function groupRows(table: Table, whole: Block, roles: Roles, sums: Set<string>): Groups & { totals: number[] } {
  const [samples, parts, spellings] = [new Map<string, Sample>(), new Map<string, number>(), new Map<string, string>()];
  const totals: number[] = [];
  for (let row = 0; row < whole.length; row++) {
    const labelIn = (column: number): string => labelOf(whole.columns[column][row]);
    const [names, part] = [roles.sample.map(labelIn), labelIn(roles.part)];
    if (!table.keepsTotals && (sums.has(part) || isTotalRow(names, part))) {
      totals.push(row);
      continue;
    }
    if (part === '' || names.includes(''))
      throw new TableError(
        'malformed',
        `${table.place(whole, row, roles.sample[names.indexOf('')] ?? roles.part)}: the cell is empty, and has to name a sample or part.`,
      );
    if (!parts.has(part)) {
      const other = spellings.get(columnKey(part));
      if (other !== undefined)
        throw new TableError(
          'malformed',
          `${table.place(whole, row, roles.part)}: ${quoted(part)} is also spelt ${quoted(other)}. Spell them alike, or rename one.`,
        );
      spellings.set(columnKey(part), part);
      parts.set(part, parts.size);
    }
    const [key, index] = [names.join('\n'), parts.get(part) as number];
    const sample: Sample = samples.get(key) ?? new Map();
    const earlier = sample.get(index);
    if (earlier !== undefined)
      throw new TableError(
        'long',
        `${table.place(whole, row)}: the sample ${quoted(names.join(', '))} has the part ${quoted(part)} twice (see ${table.place(whole, earlier)}).`,
        'If a further column tells the samples apart, put it first in --long. Otherwise add the two rows up.',
      );
    samples.set(key, sample.set(index, row));
  }
  return { samples: [...samples.values()], parts: [...parts.keys()], totals };
}

function samplesIn(table: Table, whole: Block, roles: Roles): Groups {
  const all = groupRows(table, whole, roles, new Set());
  if (table.keepsTotals) return all;
  const sums = subtotalParts(table, whole, roles, all.samples, all.parts);
  const { samples, parts, totals } = sums.size > 0 ? groupRows(table, whole, roles, sums) : all;
  if (totals.length > 0)
    addNote(
      table,
      'totals-left-out',
      `${table.place(whole, totals[0])}: left out ${counted(totals.length, 'row')} of totals, from here on.`,
      KEEP_TOTALS,
    );
  return { samples: withoutSubtotalSamples(table, whole, roles, samples, parts), parts };
}

/** A pair that the file lacks is 0. Of the other columns, those that are constant within each sample are kept. */
export async function widened(given: Table, list: string): Promise<Table> {
  const roles = rolesIn(given, list);
  const table = given.preview.files ? withOneMark(given, [roles.value]) : given;
  const { name, fields } = table;
  const whole = await wholeOf(table);
  const { samples, parts } = samplesIn(table, whole, roles);
  if (parts.length + fields.length > MAX_COLUMNS)
    throw new TableError(
      'limit',
      `${name}: with a column for each part, the table has more than the limit of ${MAX_COLUMNS} columns.`,
    );
  const firstRows = samples.map((sample) => sample.values().next().value as number);
  const isConstant = (column: number): boolean => {
    const cells = whole.columns[column];
    const isSame = (a: Cell, b: Cell): boolean => a === b || labelOf(a) === labelOf(b);
    return samples.every((sample, i) => [...sample.values()].every((row) => isSame(cells[row], cells[firstRows[i]])));
  };
  const others = [...fields.keys()].filter((column) => column !== roles.part && column !== roles.value);
  const kept = others.filter((column) => roles.sample.includes(column) || isConstant(column));
  const varying = others.filter((column) => !kept.includes(column)).map((column) => fields[column].name);
  addNote(
    table,
    'long',
    `${name}: read ${counted(samples.length, 'sample')} of ${counted(parts.length, 'part')} from the long table.`,
  );
  if (varying.length > 0)
    addNote(table, 'columns-left-out', `${name}: left out what varies within a sample: ${listed(varying, 10)}.`);

  const [values, valueField] = [whole.columns[roles.value], fields[roles.value]];
  const partFields = parts.map(
    (part): Field => ({ ...valueField, name: part, isListedPart: true, percentLines: undefined }),
  );
  for (const [i, sample] of valueField.percentLines ? samples.entries() : [])
    for (const [part, row] of sample)
      if (valueField.percentLines?.has(whole.lines[row]))
        partFields[part].percentLines = ((partFields[part].percentLines as Set<number>) ?? new Set()).add(
          whole.lines[firstRows[i]],
        );
  const wide = [...kept.map((column) => fields[column]), ...partFields];
  async function* blocks(): AsyncGenerator<Block> {
    const step = rowsPerBlock(wide.length);
    for (let first = 0; first < samples.length; first += step) {
      const own = pickRows(
        { ...whole, columns: kept.map((column) => whole.columns[column]) },
        firstRows.slice(first, first + step),
      );
      const cells = parts.map(() => new Array<Cell>(own.length).fill(0));
      for (let i = 0; i < own.length; i++) for (const [part, row] of samples[first + i]) cells[part][i] = values[row];
      yield { ...own, columns: [...own.columns, ...cells] };
    }
  }
  // A sample goes by the line of its first row, and each of its values by its own.
  const lineKey = ({ lines, files }: Block, row: number): number => (files?.[row] ?? 0) * 2 ** 32 + lines[row];
  const byLine = new Map(firstRows.map((row, i) => [lineKey(whole, row), samples[i]]));
  const place: Table['place'] = (block, row, column) => {
    if (column === undefined || column < kept.length)
      return table.place(block, row, column === undefined ? undefined : kept[column]);
    const source = byLine.get(lineKey(block, row))?.get(column - kept.length);
    return source === undefined ? table.place(block, row) : table.place(whole, source, roles.value);
  };
  // By name where they have one, as new rows may have the columns in another order.
  const long = [...roles.sample, roles.part, roles.value]
    .map((column) => fields[column].name.trim() || `@${column + 1}`)
    .join();
  return {
    ...table,
    fields: wide,
    place,
    shape: { ...table.shape, long },
    ...(await withPreview(blocks(), wide.length)),
  };
}
