import { listed, quoted } from '../util/wording.js';
import { isMissing, labelOf, textOf } from './cells.js';
import { TableError } from './errors.js';
import { looksNumeric } from './numbers.js';
import type { Block, Cell, PredictorColumn, Table } from './types.js';

const LISTED_LEVELS = 20;

/** So that a column of identifiers does not fill the memory of a stream. */
const REMEMBERED_CELLS = 2 ** 16;

/** pandas writes True, R writes TRUE, and the binary formats have neither. */
const TRUTH = /^(true|false)$/i;
const keyOf = (label: string): string => (TRUTH.test(label) ? label.toLowerCase() : label);

/** Reads one categorical predictor. */
export class LevelReader {
  private readonly table: Table;
  private readonly predictor: PredictorColumn;
  /** The levels that a model knows, by themselves and by their labels. */
  private readonly allowed: Map<string, string> | undefined;
  /** Each level is worked out and held once. */
  private readonly levels = new Map<Cell, string>();
  /** The first spellings of true and false. */
  private readonly truths = new Map<string, string>();

  constructor(table: Table, predictor: PredictorColumn) {
    this.table = table;
    this.predictor = predictor;
    const { kind } = predictor;
    if (typeof kind === 'string') return;
    this.allowed = new Map(kind.map((level) => [keyOf(labelOf(level)), level]));
    for (const level of kind) this.allowed.set(level, level);
  }

  /** A row with a problem has the level ''. */
  read(block: Block): string[] {
    if (this.levels.size > REMEMBERED_CELLS) this.levels.clear();
    return Array.from(block.columns[this.predictor.column]).map((cell, row) => {
      if (block.faults?.has(row)) return '';
      let level = this.levels.get(cell);
      if (level === undefined) {
        if (this.predictor.kind === 'text' && looksNumeric(cell)) throw this.mixed(block, row);
        level = this.levelOf(cell);
        this.levels.set(cell, level);
      }
      return level;
    });
  }

  problemAt(block: Block, row: number): string {
    const cell = block.columns[this.predictor.column][row];
    if (isMissing(cell)) return 'the value is missing. Fill it in, or leave the row out';
    const known = listed([...new Set(this.allowed?.values())], LISTED_LEVELS);
    return `the fit did not see the level ${quoted(labelOf(cell))}. It saw ${known}`;
  }

  private levelOf(cell: Cell): string {
    const label = labelOf(cell);
    if (this.allowed) return this.allowed.get(textOf(cell)) ?? this.allowed.get(keyOf(label)) ?? '';
    if ((this.predictor.kind === 'text' && isMissing(cell)) || Number.isNaN(cell)) return '';
    if (TRUTH.test(label) && !this.truths.has(keyOf(label))) this.truths.set(keyOf(label), label);
    return this.truths.get(keyOf(label)) ?? label;
  }

  private mixed(block: Block, row: number): TableError {
    const { column } = this.predictor;
    const text = Array.from(this.table.preview.columns[column]).find((cell) => !isMissing(cell) && !looksNumeric(cell));
    return new TableError(
      'categorical',
      `${this.table.place(block, row, column)}: ${quoted(textOf(block.columns[column][row]))} is a number, and the column also has text such as ${quoted(textOf(text ?? ''))}.`,
      'Correct one, or name the column in --categorical.',
    );
  }
}
