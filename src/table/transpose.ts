import { rowsPerBlock, wholeOf, withPreview } from './blocks.js';
import { isBlank, isMissing, textOf } from './cells.js';
import { TableError } from './errors.js';
import { numericColumns } from './guess.js';
import { MAX_COLUMNS } from './limits.js';
import { looksNumeric } from './numbers.js';
import { isTotalLabel } from './read/totals.js';
import type { Block, Field, Table } from './types.js';
import { listed, quoted } from './wording.js';

const NAMES_PARTS =
  /^$|^#|unnamed|\b(id|otu|asv|tax\w*|feature|gene|part|name|size|class|code|index|category|component)s?\b|_id$/i;

/** The column that names the parts, or -1 if every column is a sample. */
function labelColumn({ name, fields }: Table, numeric: Set<number>): number {
  if (!numeric.has(0) || NAMES_PARTS.test(fields[0].name.trim())) return 0;
  // pandas saves its index as the last column.
  if (!numeric.has(fields.length - 1)) return fields.length - 1;
  if (new Set(fields.map((field) => field.name.replace(/\d+/g, ''))).size === 1) return -1;
  throw new TableError(
    `${name}: the first column, ${quoted(fields[0].name)}, holds numbers, so it could name the parts or be a sample. Call it id, or add a column of names.`,
  );
}

/** Turns a table whose rows are parts. Columns without a number, such as a taxonomy, describe the parts and are left out. */
export async function transposed(table: Table, keepTotals: boolean): Promise<Table> {
  const { fields, name } = table;
  const whole = await wholeOf(table);
  if (whole.length >= MAX_COLUMNS)
    throw new TableError(`${name}: transposed, the table has more than the limit of ${MAX_COLUMNS} columns.`);
  const numeric = new Set(numericColumns({ ...table, preview: whole }));
  const labels = labelColumn(table, numeric);
  const isSample = (column: number): boolean => {
    if (!keepTotals && isTotalLabel(fields[column].name)) return false;
    const cells = Array.from(numeric.has(column) ? [] : whole.columns[column]);
    return cells.every(isMissing) || cells.some(looksNumeric);
  };
  const others = [...fields.keys()].filter((column) => column !== labels);
  const samples = others.filter(isSample);
  const leftOut = others.filter((column) => !isSample(column)).map((column) => fields[column].name);
  if (leftOut.length > 0)
    table.notes.push(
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
