import { withPreview } from './blocks.js';
import { Columns, namesIn } from './columns.js';
import { addNote, type Notes, TableError } from './errors.js';
import { widened } from './long.js';
import { atRank, hasLineages } from './rank.js';
import { openFile } from './read/file.js';
import { openFiles } from './read/files.js';
import { checkedReading } from './reading.js';
import { transposed } from './transpose.js';
import type { NamedSource, OpenOptions, Table, TableSource } from './types.js';

function namedSource(source: NamedSource | TableSource, fallback: string): NamedSource {
  if (typeof source === 'object' && source && 'source' in source) return source;
  return { source, name: (source as File)?.webkitRelativePath || (source as File)?.name || fallback };
}

/** Opens a table of any format that is read, or several files of the same columns, as far as the header and the first rows. */
export async function openTable(
  source: TableSource | readonly (TableSource | NamedSource)[],
  options: OpenOptions = {},
): Promise<Table> {
  const [given, remembered] = [checkedReading(options, ''), checkedReading(options.reading, "The model's reading.")];
  const notes: Notes = { notes: [], noteDetails: [] };
  if (given.long !== undefined && options.transpose)
    throw new TableError('long', 'A table is either long or transposed.', 'Pass only one of --long and --transpose.');
  // A long table's header has none of the parts' names.
  const expect =
    given.long === undefined
      ? [...(options.expect ?? []), ...(remembered.long ? namesIn(remembered.long) : [])]
      : namesIn(given.long);
  const note = addNote.bind(undefined, notes);
  const file = Array.isArray(source)
    ? await openFiles(
        source.map((one, i) => namedSource(one, `file ${i + 1}`)),
        { ...options, expect },
        note,
      )
    : await openFile(
        { source: source as TableSource, name: options.name ?? (source as File)?.name ?? 'the table' },
        { ...options, expect },
        note,
      );
  let table: Table = {
    ...notes,
    name: file.name,
    fields: file.fields,
    place: file.place,
    shape: { zero: given.zero ?? remembered.zero, belowLimit: given.belowLimit ?? remembered.belowLimit },
    keepsTotals: options.keepTotals ?? false,
    ...(await withPreview(file.blocks, file.fields.length)),
  };

  // New rows for a model may have only its predictors, or be in the shape that a first run gave them.
  const fits = (list: string): boolean => !options.transpose && new Columns(table).hasAll(list);
  const long = given.long ?? (remembered.long && fits(remembered.long) ? remembered.long : undefined);
  if (long !== undefined) table = await widened(table, long);
  if (options.transpose) table = await transposed(table);
  const rank = given.rank ?? (remembered.rank && hasLineages(table) ? remembered.rank : undefined);
  return rank === undefined ? table : atRank(table, rank);
}
