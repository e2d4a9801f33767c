// Feeds a chunk to a kernel in blocks that fit the processor's cache.
import type { Chunk } from '../batch/chunk.js';
import { sliceDraws } from '../batch/draws.js';
import { MAX_SPREAD, SMALLEST_MEAN, TESTED_SUM_TOLERANCE } from '../batch/limits.js';
import type { FloatArray } from '../batch/types.js';
import { Port } from './kernels/ports.js';
import type { Plan, PlannedInput } from './plan.js';

/** What every program exports, besides its kernels. src/cpu/kernels describes them. */
export interface Exports {
  memory: { buffer: ArrayBuffer };
  setLimits(magnitude: number, sumTolerance: number, smallestMean: number): void;
  beginJob(parts: number, sharedRows: number, close: boolean, inLogits: boolean, qInLogits: boolean): void;
  setMoments(means: boolean, secondOrder: boolean): void;
  rowsInGroup(): number;
  bind(port: number, bytes: number, rowBytes: number, slotBytes: number): number;
  allocate(bytes: number): number;
  setDraws(seed: number, firstRow: number, firstDraw: number, count: number): void;
  addUp?(port: number, width: number, rows: number, firstSlot: number, slots: number, totals: number): void;
}

type Kernel = (...args: number[]) => void;
export type Work = Pick<Chunk, 'rows' | 'inputs' | 'draws' | 'results'>;

interface InputPlace {
  /** Where the host writes it, and where the kernel reads it. They differ if it is narrowed in between. */
  written: number;
  read: number;
}

const BLOCK_BYTES = 2 ** 15;

/** A group of rows with more results than this meets the shared rows a few at a time. */
const MAX_GROUP_VALUES = 2 ** 20;

/** The largest number that float32 rounds to MAX_SPREAD. */
const MAX_MAGNITUDE = MAX_SPREAD + 2 ** 75;

function portOf(name: string): number {
  const port = Port[name as keyof typeof Port];
  if (port === undefined) throw new Error(`The CPU's kernels have no port named ${name}.`);
  return port;
}

/** A program with its memory, which holds one plan at a time. */
export class Instance {
  private readonly exports: Exports & Record<string, Kernel>;
  private readonly Reals: Float32ArrayConstructor | Float64ArrayConstructor;
  private reals: FloatArray = new Float64Array(0);
  /** Totals and some inputs are float64 at either precision. */
  private doubles = new Float64Array(0);

  /** The plan itself would keep the caller's arrays alive. */
  private planId = -1;
  private blockRows = 0;
  private blockSlots = 0;
  /** Where each array starts, in bytes. */
  private inputsAt: InputPlace[] = [];
  private outputsAt: number[] = [];
  private totalsAt: number[] = [];

  constructor(exports: object, float32: boolean) {
    this.exports = exports as Exports & Record<string, Kernel>;
    this.Reals = float32 ? Float32Array : Float64Array;
    this.exports.setLimits(MAX_MAGNITUDE, TESTED_SUM_TOLERANCE, SMALLEST_MEAN);
  }

  /** Fills the chunk's results. */
  run(plan: Plan, work: Work): void {
    if (plan.id !== this.planId) this.load(plan);
    const { blockRows, blockSlots, exports } = this;
    this.eachTotal(plan, (_, totals) => totals.fill(0));
    for (let first = 0; first < work.rows; first += blockRows) {
      const rows = Math.min(blockRows, work.rows - first);
      this.copyInputs(plan, work, first, rows);
      for (let slot = 0; slot < plan.fanOut; slot += blockSlots) {
        const slots = Math.min(blockSlots, plan.fanOut - slot);
        exports[plan.compute](rows, slot, slots);
        this.takeResults(plan, work, first, rows, slot, slots);
      }
    }
    this.eachTotal(plan, (name, totals) => work.results[name]?.set(totals));
  }

  private load(plan: Plan): void {
    const { exports } = this;
    const { parts, fanOut, inputs, outputs } = plan;
    const realBytes = this.Reals.BYTES_PER_ELEMENT;
    this.planId = -1;
    exports.beginJob(parts, plan.sharedRows, plan.close, plan.inLogits, plan.qInLogits);
    exports.setMoments(plan.needsMeans, plan.needsSecondOrder);
    const group = exports.rowsInGroup();
    const widestOutput = outputs.reduce((most, { width }) => Math.max(most, width), 1);
    const slots = Math.min(fanOut, Math.ceil(MAX_GROUP_VALUES / (group * widestOutput)));
    const widest = inputs.reduce((most, { width, fixed }) => Math.max(most, fixed ? 0 : width), widestOutput * fanOut);
    const rows = group * Math.ceil(BLOCK_BYTES / (group * widest * realBytes));
    this.blockRows = rows;
    this.blockSlots = slots;
    this.inputsAt = inputs.map((input) => this.bindInput(input));
    this.outputsAt = outputs.map(({ name, width }) =>
      exports.bind(portOf(name), rows * slots * width * realBytes, slots * width * realBytes, width * realBytes),
    );
    this.totalsAt = outputs.map(({ total, width }) => (total ? exports.allocate(fanOut * width * 8) : 0));
    this.renewViews();
    for (let index = 0; index < inputs.length; index++) {
      const { fixed } = inputs[index];
      if (fixed) this.write(inputs[index], this.inputsAt[index], fixed);
    }
    exports[plan.prepare](plan.terms);
    this.renewViews();
    this.planId = plan.id;
  }

  private bindInput({ role, width, fixed, float64, narrow }: PlannedInput): InputPlace {
    const { exports } = this;
    const realBytes = this.Reals.BYTES_PER_ELEMENT;
    const bytes = float64 && !narrow ? 8 : realBytes;
    const length = fixed?.length ?? this.blockRows * width;
    // Fixed values may have a row for each slot, and other values an entry for each.
    const slotBytes = !fixed ? bytes : length > 1 ? width * bytes : 0;
    const read = exports.bind(portOf(role), length * bytes, fixed ? 0 : width * bytes, slotBytes);
    if (narrow === 'narrowLogits')
      exports.bind(Port.tops, (length / width) * realBytes, fixed ? 0 : realBytes, realBytes);
    return { read, written: narrow ? exports.allocate(8 * length) : read };
  }

  /** Memory that grows gets a new buffer. */
  private renewViews(): void {
    const { buffer } = this.exports.memory;
    if (buffer === this.reals.buffer) return;
    this.reals = new this.Reals(buffer);
    this.doubles = new Float64Array(buffer);
  }

  private write({ width, float64, narrow }: PlannedInput, { written, read }: InputPlace, values: FloatArray): void {
    const view = float64 ? this.doubles : this.reals;
    view.set(values, written / view.BYTES_PER_ELEMENT);
    if (narrow) this.exports[narrow](written, read, values.length / width);
  }

  private copyInputs({ inputs }: Plan, work: Work, firstRow: number, rowCount: number): void {
    const drawn = work.draws && sliceDraws(work.draws, firstRow, rowCount);
    if (drawn) this.exports.setDraws(drawn.draws.seed, drawn.draws.firstRow, drawn.draws.firstDraw, drawn.draws.count);
    const first = drawn?.first ?? firstRow;
    const rows = drawn?.rows ?? rowCount;
    for (let index = 0; index < inputs.length; index++) {
      const { role, width, fixed } = inputs[index];
      if (fixed) continue;
      const values = work.inputs[role] as FloatArray;
      const block = values.length === rows * width ? values : values.subarray(first * width, (first + rows) * width);
      this.write(inputs[index], this.inputsAt[index], block);
    }
  }

  private takeResults(
    { outputs, fanOut }: Plan,
    work: Work,
    first: number,
    rows: number,
    slot: number,
    slots: number,
  ): void {
    const { reals } = this;
    for (let index = 0; index < outputs.length; index++) {
      const { name, width, wanted, total } = outputs[index];
      if (total) this.exports.addUp?.(portOf(name), width, rows, slot, slots, this.totalsAt[index]);
      if (!wanted) continue;
      // Whole rows are copied together.
      const length = (slots === fanOut ? rows : 1) * slots * width;
      for (let row = 0; row < (slots === fanOut ? 1 : rows); row++) {
        const from = this.outputsAt[index] / reals.BYTES_PER_ELEMENT + row * this.blockSlots * width;
        work.results[name]?.set(reals.subarray(from, from + length), ((first + row) * fanOut + slot) * width);
      }
    }
  }

  private eachTotal({ outputs, fanOut }: Plan, use: (name: string, totals: Float64Array) => void): void {
    for (let index = 0; index < outputs.length; index++) {
      const { total, width } = outputs[index];
      const start = this.totalsAt[index] / 8;
      if (total) use(total, this.doubles.subarray(start, start + fanOut * width));
    }
  }
}
