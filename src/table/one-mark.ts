import { NumberReader } from './number-reader.js';
import { withMark } from './numbers.js';
import type { Block, Notation, Table } from './types.js';

/** For a table of several files whose rows will be mixed: all get the first decimal mark that their `numeric` columns show. */
export function withOneMark(table: Table, numeric: readonly number[]): Table {
  const notation = { ...(table.preview.notation as Notation) };
  async function* blocks(): AsyncGenerator<Block> {
    for await (const block of table.blocks) {
      // Reading them settles the mark of the block's own file.
      new NumberReader(table, block, numeric).read(numeric);
      const own = block.notation?.mark;
      notation.mark ??= own;
      const { mark } = notation;
      yield own && mark && own !== mark
        ? { ...block, columns: block.columns.map((cells) => withMark(cells, mark)) }
        : block;
    }
  }
  const fields = table.fields.map((field) => (field.isPartition ? field : { ...field, notation }));
  return { ...table, fields, blocks: blocks() };
}
