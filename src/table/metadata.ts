import { quoted } from '../util/wording.js';
import { wholeOf, withPreview } from './blocks.js';
import { isBlank, labelOf } from './cells.js';
import { numericColumns } from './column-kinds.js';
import { Columns, columnKey } from './columns.js';
import { addNote, TableError } from './errors.js';
import { looksNumeric } from './numbers.js';
import { bestOf } from './ranking.js';
import type { Block, Cells, Table } from './types.js';

const SAMPLE_ROWS = 1000;
const SEARCHED_COLUMNS = 50;

/** The column of sample names in the table and in the metadata. */
type Keys = [own: number, theirs: number];

/** Without what R and spreadsheets change in a name: letter case, punctuation, and a leading X or zeros. */
function looseName(name: string): string {
  return columnKey(name).replace(/[^\p{L}\p{N}]|^x?0*(?=\d)/gu, '');
}

function isNumbering(cells: Cells): boolean {
  return Array.from(cells).every((cell, row) => Number(cell) - row === Number(cells[0])) && Number(cells[0]) <= 1;
}

/** Names that match but for their spelling are not joined, as S-1 and S.1 may be two samples. */
function refuseIfRespelt(table: Table, metadata: Table, known: string[]): void {
  const byLooseName = new Map(known.filter((name) => !looksNumeric(name)).map((name) => [looseName(name), name]));
  byLooseName.delete('');
  for (const cells of table.preview.columns.slice(0, SEARCHED_COLUMNS)) {
    for (const name of Array.from(cells.slice(0, SAMPLE_ROWS), labelOf)) {
      const similar = byLooseName.get(looseName(name));
      if (similar === undefined || similar === name) continue;
      throw new TableError(
        'malformed',
        `${metadata.name}: the sample names differ from those of ${table.name}, which has ${quoted(name)} for ${quoted(similar)}. R rewrites names in this way unless it is given check.names = FALSE. Spell them alike in both files.`,
      );
    }
  }
}

/** The pair that matches the most of the first rows: two columns of one name, or else one that names the table's rows and any. */
function findKeys(table: Table, metadata: Table, whole: Block): Keys {
  const theirs = metadata.fields.slice(0, SEARCHED_COLUMNS).map(({ name }, column) => {
    const cells = whole.columns[column];
    return { name: columnKey(name), column, labels: new Set(Array.from(cells, labelOf)), numbers: isNumbering(cells) };
  });
  const numeric = new Set(numericColumns(table));
  const hasNumberedSamples = numericColumns(metadata, [0]).length > 0 && theirs[0].name !== '';
  const candidates = table.fields.flatMap((field, own) => {
    const name = columnKey(field.name);
    const cells = table.preview.columns[own].slice(0, SAMPLE_ROWS);
    // Row numbers match whatever the order of the samples.
    const namesRows = own === 0 ? name !== '' || !isNumbering(cells) : own < SEARCHED_COLUMNS && !numeric.has(own);
    return theirs.flatMap(({ labels, column, numbers, ...their }) => {
      const namesakes = name !== '' && name === their.name;
      // Numbered samples match any column of small numbers, such as the order in which they were measured.
      if (!namesakes && (!namesRows || numbers || (numeric.has(own) && column > 0 && hasNumberedSamples))) return [];
      const matches = Array.from(cells).filter((cell) => !isBlank(cell) && labels.has(labelOf(cell))).length;
      const rank = [Number(2 * matches > cells.length), labels.size, Number(namesakes), matches];
      return matches === 0 ? [] : { keys: [own, column] as Keys, rank };
    });
  });
  const best = bestOf(candidates);
  if (best) return best.keys;
  refuseIfRespelt(
    table,
    metadata,
    theirs.flatMap(({ labels }) => [...labels]),
  );
  throw new TableError(
    'key',
    `${metadata.name}: no column was found with the sample names of ${table.name}.`,
    'Name it with --key.',
  );
}

function namedKeys(table: Table, metadata: Table, key: string): Keys {
  const [own, theirs] = [new Columns(table), new Columns(metadata)];
  const names = key.split('=');
  if (names.length === 2) return [own.find(names[0], '--key'), theirs.find(names[1], '--key')];
  if (own.has(key) && !theirs.has(key)) return [own.find(key, '--key'), 0];
  return [own.has(key) ? own.find(key, '--key') : 0, theirs.find(key, '--key')];
}

function rowsByName(metadata: Table, whole: Block, key: number): Map<string, number> {
  const rows = new Map<string, number>();
  for (const [row, name] of Array.from(whole.columns[key], labelOf).entries()) {
    const earlier = rows.get(name);
    if (earlier !== undefined && whole.columns.some((cells) => !Object.is(cells[row], cells[earlier])))
      throw new TableError(
        'key',
        `${metadata.place(whole, row, key)}: the sample ${quoted(name)} has two different rows.`,
        'Remove one, or name another column with --key.',
      );
    if (name !== '') rows.set(name, row);
  }
  return rows;
}

/**
 * The table with the columns of a second one, matched by sample name. A row without a match is invalid. `key` names the
 * column of sample names, as `name` or `own=theirs`.
 */
export async function joinMetadata(
  table: Table,
  metadata: Table,
  { key }: { key?: string | undefined } = {},
): Promise<Table> {
  const whole = await wholeOf(metadata);
  const [own, theirs] = key === undefined ? findKeys(table, metadata, whole) : namedKeys(table, metadata, key);
  const rows = rowsByName(metadata, whole, theirs);
  const added = [...metadata.fields.keys()].filter((column) => column !== theirs);
  const names = new Columns(table).unused(added.map((column) => metadata.fields[column].name));
  const fields = [
    ...table.fields,
    ...added.map((column, i) => ({
      ...metadata.fields[column],
      isMetadata: true,
      name: names[i],
      percentLines: undefined,
      isListedPart: false,
    })),
  ];
  const renamed = added.flatMap((column, i) =>
    names[i] === metadata.fields[column].name
      ? []
      : ` Its ${quoted(metadata.fields[column].name)} is now ${quoted(names[i])}.`,
  );
  table.notes.push(...metadata.notes);
  table.noteDetails.push(...metadata.noteDetails);
  addNote(
    table,
    'metadata',
    `Joined ${metadata.name} by its column ${quoted(metadata.fields[theirs].name)}, to ${quoted(table.fields[own].name)}.${renamed.slice(0, 5).join('')}`,
  );

  let byLooseName: Map<string, string> | undefined;
  function absenceOf(name: string): string {
    byLooseName ??= new Map([...rows.keys()].map((known) => [looseName(known), known]));
    const similar = byLooseName.get(looseName(name));
    return `the sample ${quoted(name)} is not in ${metadata.name}${similar ? `, which has ${quoted(similar)}` : ''}`;
  }
  async function* joined(): AsyncGenerator<Block> {
    for await (const block of table.blocks) {
      const faults = new Map(block.faults);
      const matches = Array.from(block.columns[own], (cell, row) => {
        const match = rows.get(labelOf(cell));
        if (match === undefined && !faults.has(row)) faults.set(row, absenceOf(labelOf(cell)));
        return match;
      });
      const columns = added.map((column) =>
        matches.map((match) => (match === undefined ? null : whole.columns[column][match])),
      );
      yield { ...block, columns: [...block.columns, ...columns], faults };
    }
  }
  const place: Table['place'] = (block, row, column) => {
    if (column === undefined || column < table.fields.length) return table.place(block, row, column);
    return metadata.place(
      whole,
      rows.get(labelOf(block.columns[own][row])) as number,
      added[column - table.fields.length],
    );
  };
  return { ...table, fields, place, ...(await withPreview(joined(), fields.length)) };
}
