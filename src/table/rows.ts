import { counted } from '../util/wording.js';
import { addNote, TableError } from './errors.js';
import { AMOUNT, BlockChecker, ETA, LAMBDA, PREDICTOR, SKIP_REMEDY } from './faults.js';
import { LevelReader } from './levels.js';
import { refuseOverlap } from './overlap.js';
import type { Block, Fault, PredictorColumn, Rows, Selection, Table } from './types.js';

const NAMED_FAULTS = 3;

/** By row. */
type Faults = Map<number, Fault>;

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

function readerFor(table: Table, selection: Selection): (block: Block) => { rows: Rows; faults: Faults } {
  const { parts = [], lambda = [], eta = [], weights, predictors = [] } = selection;
  const numeric = numericColumnsOf(selection);
  const levelReaders = predictors.map((predictor) =>
    predictor.kind === 'numbers' ? undefined : new LevelReader(table, predictor),
  );
  return (block) => {
    const checker = new BlockChecker(table, block, numeric);
    const readPredictor = ({ column }: PredictorColumn, reader: LevelReader | undefined): Float64Array | string[] => {
      if (!reader) return checker.read([column], PREDICTOR);
      const levels = reader.read(block);
      for (let row = levels.indexOf(''); row >= 0; row = levels.indexOf('', row + 1))
        checker.blame(row, column, () => reader.problemAt(block, row));
      return levels;
    };
    const rows = {
      length: block.length,
      block,
      indices: undefined,
      x: checker.readParts(parts),
      lambda: checker.read(lambda, LAMBDA),
      eta: checker.read(eta, ETA),
      weights: checker.read(weights === undefined ? [] : [weights], AMOUNT),
      predictors: Object.fromEntries(
        predictors.map((predictor, i) => [predictorName(table, predictor), readPredictor(predictor, levelReaders[i])]),
      ),
    };
    return { rows, faults: checker.faults };
  };
}

/** Skipping is advised only for the odd bad row. It would bias a table whose zeros are in words, and gut one of another shape. */
function stopAt(faults: Fault[], rows: number): TableError {
  const { problem, remedy } = faults[0].describe();
  if (remedy) return new TableError(faults[0].code, problem, remedy);
  const areFew = faults.length === 1 || 2 * faults.length <= rows;
  if (areFew && faults.every(({ code }) => code === 'invalid-row'))
    return new TableError('invalid-row', problem, SKIP_REMEDY);
  return new TableError('malformed', `${problem} Of the ${rows} rows around it, ${faults.length} are invalid.`);
}

/** The selected columns as numbers and levels, block by block. Invalid rows are counted in the table's notes. */
export async function* readRows(table: Table, selection: Selection): AsyncGenerator<Rows> {
  const { onInvalid = 'stop', onInvalidRow } = selection;
  refuseOverlap(table, selection.parts ?? []);
  const read = readerFor(table, selection);
  const named: Fault[] = [];
  let [invalid, all] = [0, 0];
  for await (const block of table.blocks) {
    const { rows, faults } = read(block);
    const inOrder = [...faults].sort(([a], [b]) => a - b).map(([, fault]) => fault);
    if (faults.size > 0 && onInvalid === 'stop') throw stopAt(inOrder, block.length);
    if (onInvalidRow) for (const fault of inOrder) onInvalidRow(fault.describe().problem);
    named.push(...inOrder.slice(0, NAMED_FAULTS - named.length));
    invalid += faults.size;
    all += block.length;
    yield faults.size > 0 ? without(rows, faults) : rows;
  }
  if (invalid === 0) return;
  const described = named.map((fault) => fault.describe());
  const { problem, remedy } = described[0];
  if (invalid === all)
    throw new TableError(remedy ? named[0].code : 'malformed', `No row is valid. ${problem}`, remedy);
  const fate =
    onInvalid === 'keep'
      ? `Kept ${counted(invalid, 'invalid row')} without results`
      : `Skipped ${counted(invalid, 'invalid row')}`;
  const list = described.map((fault) => `\n  ${fault.problem}`).join('');
  addNote(table, 'invalid-rows', `${fate}, of ${all}${invalid > named.length ? '. The first' : ''}:${list}`, remedy);
}
