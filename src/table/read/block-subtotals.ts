// Finds the totals of a file that is read by column, as pandas' margins and SQL's ROLLUP leave them there.
import { joinBlocks, pickRows } from '../blocks.js';
import { looksNumeric } from '../numbers.js';
import type { Block, Cell, Field } from '../types.js';
import type { Note } from './format.js';
import { Row } from './records.js';
import { JUDGED_COLUMNS, JUDGED_ROWS, type Rows, Subtotals } from './subtotals.js';
import { isInSummary, namesStatistic } from './summary.js';
import { holdsMeans, KEEP_TOTALS, LABEL_COLUMNS, namedRows, TOTAL_WORD } from './totals.js';

const SUMMARY_ROWS = 20;

/** A smaller block is mostly a table's last, and its parts are best guessed from all of it. */
const FULL_ROWS = 256;

function rowsIn(block: Block, order: number[]): Rows {
  const columns = order.map((column) => block.columns[column]);
  return {
    length: block.length,
    cellsOf: (column) => columns[column],
    isAfterGap: () => false,
    at: (row) =>
      new Row(
        block.lines[row],
        columns.map((cells) => cells[row]),
        false,
      ),
  };
}

function summaryAtEnd({ length, at }: Rows): Row[] {
  if (length === 0 || !namesStatistic(at(length - 1))) return [];
  const all = Array.from({ length }, (_, row) => at(row));
  const last = all.slice(-SUMMARY_ROWS);
  const holds = (means: Row): boolean => holdsMeans(means, all.slice(0, all.indexOf(means)));
  return last.slice(last.findLastIndex((row) => !isInSummary(row, last, holds)) + 1);
}

export async function* withoutSubtotalRows(
  blocks: AsyncIterable<Block>,
  fields: Field[],
  areParts: boolean | undefined,
  note: Note,
): AsyncGenerator<Block> {
  let [labels, order]: number[][] = [[], []];
  let subtotals: Subtotals | undefined;
  let waiting: Block | undefined;
  function withoutTotals(block: Block, isLast: boolean): Block {
    const { length, columns } = block;
    if (!subtotals) {
      const isLabel = (column: number): boolean => fields[column].type === 'text' && !looksNumeric(columns[column][0]);
      labels = [...fields.keys().filter(isLabel).take(LABEL_COLUMNS)];
      // Labels go first wherever they stand, as pandas saves its index last.
      order = [...new Set([...labels, ...fields.keys().take(JUDGED_COLUMNS)])];
      const { at } = rowsIn(block, order);
      subtotals = new Subtotals(
        Array.from({ length: Math.min(length, JUDGED_ROWS) }, (_, row) => at(row)),
        'row',
        areParts,
      );
    }
    const mayNameTotals = labels.some((column) => TOTAL_WORD.test((columns[column] as Cell[]).join()));
    const rows = rowsIn(block, order);
    const { totals, end } = subtotals.find(rows, mayNameTotals, isLast);
    const summary = end === length ? summaryAtEnd(rows) : [];
    if (summary.length > 0)
      note(
        'totals-left-out',
        `left out the statistics at the foot: ${namedRows(summary, summary.length, 'row')}.`,
        KEEP_TOTALS,
      );
    for (const { line } of summary) totals.add(line - block.lines[0]);
    waiting = undefined;
    if (totals.size === 0 && end === length) return block;
    const all = [...Array(length).keys()];
    if (end < length) waiting = pickRows(block, all.slice(end));
    return pickRows(
      block,
      all.filter((row) => row < end && !totals.has(row)),
    );
  }
  for await (const block of blocks)
    yield withoutTotals(waiting ? joinBlocks([waiting, block]) : block, block.length < FULL_ROWS);
  if (waiting) yield withoutTotals(waiting, true);
  subtotals?.end(note);
}
