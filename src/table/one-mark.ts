import { NumberReader } from './number-reader.js';
import { markShownBy } from './numbers.js';
import type { Block, Cell, Cells, DecimalMark, Notation, Table } from './types.js';
import { detectionLimitIn } from './zeros.js';

/** The block's columns with this decimal mark, if its file has the other. Numbers in text then lose their grouping. */
export function columnsWithMark({ columns, notation }: Block, mark: DecimalMark | undefined): Cells[] {
  if (!mark || (notation?.mark ?? mark) === mark) return columns;
  const isOther = (cell: Cell): cell is string => (markShownBy(detectionLimitIn(cell) ?? cell) ?? mark) !== mark;
  const marked = (cell: Cell): Cell => (isOther(cell) ? cell.replaceAll(mark, '').replace(/[.,]/, mark) : cell);
  return columns.map((cells) => (Array.isArray(cells) ? cells.map(marked) : cells));
}

/** For a table of several files whose rows will be mixed: all get the first decimal mark that their `numeric` columns show. */
export function withOneMark(table: Table, numeric: readonly number[]): Table {
  const notation = { ...(table.preview.notation as Notation) };
  async function* blocks(): AsyncGenerator<Block> {
    for await (const block of table.blocks) {
      // Reading them settles the mark of the block's own file.
      new NumberReader(table, block, numeric).read(numeric, true);
      notation.mark ??= block.notation?.mark;
      yield { ...block, columns: columnsWithMark(block, notation.mark) };
    }
  }
  const fields = table.fields.map((field) => (field.isPartition ? field : { ...field, notation }));
  return { ...table, fields, blocks: blocks() };
}
