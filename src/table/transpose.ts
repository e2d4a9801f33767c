import { listed, quoted } from '../util/wording.js';
import { rowsPerBlock, wholeOf, withPreview } from './blocks.js';
import { isBlank, isMissing, labelOf, textOf } from './cells.js';
import { numericColumns } from './column-kinds.js';
import { addNote, TableError } from './errors.js';
import { MAX_COLUMNS } from './limits.js';
import { emptyTaxon, parseLineage, rankNamed } from './lineage.js';
import { looksNumeric } from './numbers.js';
import { withOneMark } from './one-mark.js';
import { Row } from './read/records.js';
import { withoutSubtotals } from './read/subtotals.js';
import { isTotalLabel } from './read/totals.js';
import type { Block, Cell, Field, Table } from './types.js';
import { detectionLimitIn, mayMeanZero } from './zeros.js';

const NAMES_PARTS =
  /^$|^#|unnamed|\b(id|otu|asv|tax\w*|feature|gene|part|name|size|class|code|index|category|component)s?\b|_id$/i;

/** Columns that hold numbers and are no samples, such as MetaPhlAn's NCBI_tax_id. */
const DESCRIBES_PARTS = /^(.*tax(on|onomy)?[ ._-]?id|(ncbi|otu|asv|feature|gene)[ ._-]?id|confidence)$/i;

/** Subtotals are told by the values of so many parts. */
const SUMMED_PARTS = 500;

/** The end of a lineage that stops above the lowest rank. */
const EMPTY_RANKS = /([|;] ?\w?__)+;?$/;

const isAmount = (cell: Cell): boolean => looksNumeric(detectionLimitIn(cell) ?? cell);

/** Each row's lineage, from a column that has it or from a column for each rank. */
function lineagesIn({ fields }: Table, whole: Block, descriptions: number[], labels: number): string[] | undefined {
  const texts = (column: number): string[] =>
    Array.from(whole.columns[column], (cell) => (isMissing(cell) ? '' : labelOf(cell)));
  const hasPaths = (text: string): boolean => /^[dk]__|^D_0__|^\p{L}+;/u.test(text);
  const own = descriptions.find((column) => texts(column).some(hasPaths));
  if (own !== undefined) return texts(own).map((text) => (parseLineage(text) ? text : `${text || 'Unassigned'};`));
  const ranks = [...descriptions, ...(labels < 0 ? [] : [labels])]
    .map((column) => ({ column, rank: rankNamed(fields[column].name), names: texts(column) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank);
  if (ranks.every(({ column }) => column === labels)) return undefined;
  return Array.from(whole.lines, (_, row) =>
    ranks.map(({ rank, names }) => emptyTaxon(rank) + names[row].replace(/^\w__/, '')).join(';'),
  );
}

/** The column that names the parts, or -1 if every column is a sample. */
function labelColumn({ name, fields }: Table, numeric: Set<number>): number {
  if (!numeric.has(0) || NAMES_PARTS.test(fields[0].name.trim())) return 0;
  // pandas saves its index as the last column.
  if (!numeric.has(fields.length - 1)) return fields.length - 1;
  if (new Set(fields.map((field) => field.name.replace(/\d+/g, ''))).size === 1) return -1;
  throw new TableError(
    'column-name',
    `${name}: the first column, ${quoted(fields[0].name)}, holds numbers, so it could name the parts or be a sample. Call it id, or add a column of names.`,
  );
}

/** Turns a table whose rows are parts. Columns without a number, such as a taxonomy, describe the parts and are left out. */
export async function transposed(given: Table): Promise<Table> {
  const table = given.preview.files ? withOneMark(given, numericColumns(given)) : given;
  const { fields, name } = table;
  const whole = await wholeOf(table);
  if (whole.length >= MAX_COLUMNS)
    throw new TableError('limit', `${name}: transposed, the table has more than the limit of ${MAX_COLUMNS} columns.`);
  const numeric = new Set(numericColumns({ ...table, preview: whole }));
  const labels = labelColumn(table, numeric);
  const isSample = (column: number): boolean => {
    if (!table.keepsTotals && isTotalLabel(fields[column].name)) return false;
    if (DESCRIBES_PARTS.test(fields[column].name.trim())) return false;
    const cells = Array.from(numeric.has(column) ? [] : whole.columns[column]);
    return cells.every((cell) => isMissing(cell) || mayMeanZero(cell)) || cells.some(isAmount);
  };
  const others = [...fields.keys()].filter((column) => column !== labels);
  const samples = withoutSubtotals(table, others.filter(isSample), 'column', (column) => {
    const values = Array.from(whole.columns[column].slice(0, SUMMED_PARTS));
    return new Row(column + 1, [fields[column].name, ...values], false);
  });
  const descriptions = others.filter((column) => !isSample(column));
  const leftOut = descriptions.map((column) => fields[column].name);
  const lineages = lineagesIn(table, whole, descriptions, labels);
  if (leftOut.length > 0)
    addNote(
      table,
      'columns-left-out',
      `${name}: left out what is no sample: the column${leftOut.length > 1 ? 's' : ''} ${listed(leftOut, 10)}.`,
    );

  const types = new Set(samples.map((column) => fields[column].type));
  const isNumber = [...types].every((type) => /int|float/.test(type));
  const type = types.size === 1 && isNumber ? [...types][0] : isNumber ? 'float64' : 'text';
  const withPercentages = samples.filter((column) => fields[column].percentLines);
  const parts = Array.from({ length: whole.length }, (_, row): Field => {
    const label = labels < 0 ? row + 1 : whole.columns[labels][row];
    const shown = withPercentages.filter((column) => fields[column].percentLines?.has(whole.lines[row]));
    return {
      name: isBlank(label) ? `line ${whole.lines[row]}` : textOf(label),
      type,
      notation: fields[0].notation,
      isListedPart: true,
      lineage: parseLineage(textOf(label)) ? undefined : lineages?.[row].replace(EMPTY_RANKS, ';'),
      percentLines: shown.length > 0 ? new Set(shown.map((column) => column + 1)) : undefined,
    };
  });
  async function* blocks(): AsyncGenerator<Block> {
    const step = rowsPerBlock(parts.length);
    for (let first = 0; first < samples.length; first += step) {
      const some = samples.slice(first, first + step);
      const cells = parts.map((_, row) => some.map((column) => whole.columns[column][row]));
      yield {
        length: some.length,
        lines: some.map((column) => column + 1),
        columns: [some.map((column) => fields[column].name), ...cells],
      };
    }
  }
  const place: Table['place'] = ({ lines }, row, column) =>
    column ? table.place(whole, column - 1, lines[row] - 1) : `${name}: column ${quoted(fields[lines[row] - 1].name)}`;
  return {
    ...table,
    fields: [{ name: 'sample', type: 'text' }, ...parts],
    place,
    ...(await withPreview(blocks(), parts.length + 1)),
  };
}
