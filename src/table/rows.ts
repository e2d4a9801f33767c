import { SUM_TOLERANCE } from '../index.js';
import { cellAt } from './blocks.js';
import { textOf } from './cells.js';
import { TableError } from './errors.js';
import { LevelReader } from './levels.js';
import { NumberReader } from './number-reader.js';
import type { Block, PredictorColumn, Rows, Selection, Table } from './types.js';
import { counted, quoted } from './wording.js';

/** What the numbers in some columns may be. */
interface Rule {
  least: number;
  expected: string;
  /** What is wrong with a row whose values are all the least. */
  ifAllLeast?: string;
}

const AMOUNT: Rule = { least: 0, expected: 'a finite number, 0 or more' };
const PARTS: Rule = { ...AMOUNT, ifAllLeast: 'the composition is all zeros' };
const LAMBDA: Rule = { ...AMOUNT, ifAllLeast: 'lambda is all zeros' };
const ETA: Rule = { least: -Infinity, expected: 'a finite number or -Inf', ifAllLeast: 'eta is -Inf in every part' };
const PREDICTOR: Rule = { least: -Number.MAX_VALUE, expected: 'a finite number' };

const NAMED_FAULTS = 3;

/** By row. A message is worded only if it is shown. */
type Faults = Map<number, () => string>;

function check(
  table: Table,
  block: Block,
  numbers: NumberReader,
  faults: Faults,
  columns: readonly number[],
  rule: Rule,
): Float64Array {
  const values = numbers.read(columns);
  const [width, { least, expected, ifAllLeast }] = [columns.length, rule];
  const blame = (row: number, i: number): void => {
    const value = values[row * width + i];
    const problem = (): string =>
      Number.isNaN(value) ? numbers.problemAt(row, columns[i]) : `the value is ${value}; expected ${expected}`;
    faults.set(row, () =>
      i < width
        ? `${table.place(block, row, columns[i])}: ${problem()}.`
        : `${table.place(block, row)}: ${ifAllLeast}.`,
    );
  };
  for (let row = 0, start = 0; start < values.length; row++, start += width) {
    let present = ifAllLeast === undefined;
    let i = 0;
    for (; i < width; i++) {
      const value = values[start + i];
      if (!(value >= least && value < Infinity)) break;
      if (value > least) present = true;
    }
    if ((i < width || !present) && !faults.has(row)) blame(row, i);
  }
  return values;
}

/** Beside 60%, a bare 40 may be 40% or 4000%. Only a sum of 1 settles it. */
function checkPercentages(
  table: Table,
  block: Block,
  rows: Set<number>,
  faults: Faults,
  parts: readonly number[],
  x: Float64Array,
): void {
  const formatted = parts.some((column) => table.fields[column].percentLines);
  for (const row of formatted ? Array(block.length).keys() : rows) {
    const shares = x.subarray(row * parts.length, (row + 1) * parts.length);
    const textAt = (column: number): string => textOf(cellAt(block, row, column));
    const hasSign = (column: number): boolean =>
      table.fields[column].percentLines?.has(block.lines[row]) || textAt(column).includes('%');
    const bare = parts.find((column, i) => shares[i] > 0 && !hasSign(column));
    if (bare === undefined || faults.has(row) || !parts.some(hasSign)) continue;
    if (Math.abs(shares.reduce((sum, share) => sum + share) - 1) <= SUM_TOLERANCE) continue;
    faults.set(
      row,
      () =>
        `${table.place(block, row, bare)}: ${quoted(textAt(bare))} has no percent sign, and other parts of the row have one.`,
    );
  }
}

function pick(values: Float64Array, width: number, rows: number[]): Float64Array {
  const picked = new Float64Array(rows.length * width);
  for (const [i, row] of rows.entries())
    for (let at = 0; at < width; at++) picked[i * width + at] = values[row * width + at];
  return picked;
}

function without(all: Rows, faults: Faults): Rows {
  const indices = Array.from({ length: all.length }, (_, row) => row).filter((row) => !faults.has(row));
  const valid = (values: Float64Array): Float64Array => pick(values, values.length / all.length, indices);
  const predictors = Object.entries(all.predictors).map(([name, values]) => [
    name,
    Array.isArray(values) ? indices.map((row) => values[row]) : valid(values),
  ]);
  const [x, lambda, eta, weights] = [all.x, all.lambda, all.eta, all.weights].map(valid);
  return {
    ...all,
    length: indices.length,
    indices,
    x,
    lambda,
    eta,
    weights,
    predictors: Object.fromEntries(predictors),
  };
}

export function predictorName({ fields }: Table, { name, column }: PredictorColumn): string {
  return name ?? fields[column].name.trim();
}

/** The columns that a selection reads as numbers. */
export function numericColumnsOf({ parts = [], lambda = [], eta = [], weights, predictors = [] }: Selection): number[] {
  const numeric = predictors.flatMap(({ column, kind }) => (kind === 'numbers' ? column : []));
  return [...parts, ...lambda, ...eta, ...(weights === undefined ? [] : [weights]), ...numeric];
}

function readerFor(table: Table, selection: Selection): (block: Block, faults: Faults) => Rows {
  const { parts = [], lambda = [], eta = [], weights, predictors = [] } = selection;
  const numeric = numericColumnsOf(selection);
  const levelReaders = predictors.map((predictor) =>
    predictor.kind === 'numbers' ? undefined : new LevelReader(table, predictor),
  );
  return (block, faults) => {
    for (const [row, problem] of block.faults ?? []) faults.set(row, () => `${table.place(block, row)}: ${problem}.`);
    const numbers = new NumberReader(table, block, numeric);
    const read = (columns: readonly number[], rule: Rule): Float64Array =>
      check(table, block, numbers, faults, columns, rule);
    const readPredictor = ({ column }: PredictorColumn, reader: LevelReader | undefined): Float64Array | string[] => {
      if (!reader) return read([column], PREDICTOR);
      const levels = reader.read(block);
      for (let row = levels.indexOf(''); row >= 0; row = levels.indexOf('', row + 1))
        if (!faults.has(row))
          faults.set(row, () => `${table.place(block, row, column)}: ${reader.problemAt(block, row)}.`);
      return levels;
    };
    const x = read(parts, PARTS);
    checkPercentages(table, block, numbers.percentRows, faults, parts, x);
    return {
      length: block.length,
      block,
      indices: undefined,
      x,
      lambda: read(lambda, LAMBDA),
      eta: read(eta, ETA),
      weights: read(weights === undefined ? [] : [weights], AMOUNT),
      predictors: Object.fromEntries(
        predictors.map((predictor, i) => [predictorName(table, predictor), readPredictor(predictor, levelReaders[i])]),
      ),
    };
  };
}

/** The selected columns as numbers and levels, block by block. Invalid rows are counted in the table's notes. */
export async function* readRows(table: Table, selection: Selection): AsyncGenerator<Rows> {
  const { onInvalid = 'stop' } = selection;
  const read = readerFor(table, selection);
  const named: string[] = [];
  let [invalid, all] = [0, 0];
  for await (const block of table.blocks) {
    const faults: Faults = new Map();
    const rows = read(block, faults);
    const first = [...faults].sort(([a], [b]) => a - b).slice(0, NAMED_FAULTS - named.length);
    named.push(...first.map(([, message]) => message()));
    if (faults.size > 0 && onInvalid === 'stop')
      throw new TableError(named[0], 'To go on past such rows, pass --on-invalid skip or keep.');
    invalid += faults.size;
    all += block.length;
    yield faults.size > 0 ? without(rows, faults) : rows;
  }
  if (invalid === 0) return;
  if (invalid === all) throw new TableError(`No row is valid. ${named[0]}`);
  const fate =
    onInvalid === 'keep'
      ? `Kept ${counted(invalid, 'invalid row')} without results`
      : `Skipped ${counted(invalid, 'invalid row')}`;
  table.notes.push(`${fate}, of ${all}${invalid > named.length ? '. The first' : ''}:\n  ${named.join('\n  ')}`);
}
