import { type Chunk, startOf } from '../batch/chunk.js';
import type { Job } from '../batch/job.js';
import type { FloatArray } from '../batch/types.js';
import { meanGap } from './composition.js';
import { RowSolver } from './contour.js';
import { depthsToGaps } from './depths.js';
import { type GapReader, gapReaderFor } from './gaps.js';
import { Moments } from './moments.js';

/** The twin of shaders/lib/near.wgsl. */
export function isNear(divergence: number, scale: number): boolean {
  return divergence < Math.sqrt(3e-13 * Math.max(1, scale));
}

/** A row of p and its row of q. */
export class RowPair {
  readonly pGaps: Float64Array;
  readonly qGaps: Float64Array;
  /** eta_q − eta_p less a constant, and 0 for absent parts. */
  readonly change: Float64Array;
  presentPartsDiffer = false;
  private readonly readP: GapReader;
  private readonly readQ: GapReader;
  private readonly bothLogits: boolean;

  constructor({ parts, inputs }: Job) {
    this.pGaps = new Float64Array(parts);
    this.qGaps = new Float64Array(parts);
    this.change = new Float64Array(parts);
    this.readP = gapReaderFor(inputs.parameters);
    this.readQ = gapReaderFor(inputs.q);
    this.bothLogits = inputs.parameters?.form === 'eta' && inputs.q?.form === 'eta';
  }

  /** Says whether both rows are valid. */
  read({ inputs }: Chunk, row: number): boolean {
    const { pGaps, qGaps, change } = this;
    const p = inputs.parameters as FloatArray;
    const q = inputs.q as FloatArray;
    const pStart = startOf(p, row, change.length);
    const qStart = startOf(q, row, change.length);
    const topsChange = this.readQ(q, qStart, qGaps) - this.readP(p, pStart, pGaps);
    this.presentPartsDiffer = false;
    for (let i = 0; i < change.length; i++) {
      // Near logits subtract exactly, while each gap has been rounded.
      const direct = this.bothLogits ? q[qStart + i] - p[pStart + i] : Infinity;
      const inBoth = pGaps[i] < Infinity && qGaps[i] < Infinity;
      change[i] = !inBoth ? 0 : Math.abs(direct) < pGaps[i] ? direct - topsChange : pGaps[i] - qGaps[i];
      if (!inBoth && pGaps[i] !== qGaps[i]) this.presentPartsDiffer = true;
    }
    return !Number.isNaN(topsChange);
  }
}

export class DivergenceEvaluator {
  private readonly pair: RowPair;
  private readonly solver: RowSolver;
  private readonly moments: Moments;
  private readonly scratch: Float64Array;

  constructor(job: Job) {
    this.pair = new RowPair(job);
    this.solver = new RowSolver(job.parts);
    this.moments = new Moments(this.solver);
    this.scratch = new Float64Array(job.parts);
  }

  run(chunk: Chunk): void {
    const { pair } = this;
    const out = chunk.results.klDivergence as FloatArray;
    for (let row = 0; row < chunk.rows; row++) {
      out[row] = !pair.read(chunk, row) ? NaN : pair.presentPartsDiffer ? Infinity : Math.max(0, this.divergence());
    }
  }

  private divergence(): number {
    const { solver, scratch } = this;
    const { pGaps, qGaps, change } = this.pair;
    solver.solve(qGaps);
    const ofQ = solver.logAboveTop();
    solver.solve(pGaps);
    solver.writeMeans(scratch, 0);
    const ofP = solver.logAboveTop();
    const direct = ofQ - ofP - meanGap(solver.parts, scratch, change);
    if (!isNear(direct, Math.max(Math.abs(ofP), meanGap(solver.parts, scratch, pGaps)))) return direct;
    for (let i = 0; i < scratch.length; i++) scratch[i] = (2 * pGaps[i] + qGaps[i]) / 3;
    depthsToGaps(scratch);
    solver.solve(scratch);
    return this.moments.writeProduct(change, 0, scratch, 0) / 2;
  }
}
