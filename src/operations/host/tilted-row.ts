import { type Chunk, startOf } from '../../batch/chunk.js';
import type { Job } from '../../batch/job.js';
import type { FloatArray } from '../../batch/types.js';
import { type GapReader, gapReaderFor } from './gaps.js';
import { isValidVector } from './vector.js';

/** A row of parameters before and after t is added to its logits. */
export class TiltedRow {
  readonly gaps: Float64Array;
  readonly tiltedGaps: Float64Array;
  private readonly readGaps: GapReader;
  private readonly inLogits: boolean;

  constructor({ parts, inputs }: Job) {
    this.gaps = new Float64Array(parts);
    this.tiltedGaps = new Float64Array(parts);
    this.readGaps = gapReaderFor(inputs.parameters);
    this.inLogits = inputs.parameters?.form === 'eta';
  }

  /** Returns how far t raises the top logit, or NaN if the row is invalid. */
  read({ inputs }: Chunk, row: number): number {
    const { gaps, tiltedGaps } = this;
    const parameters = inputs.parameters as FloatArray;
    const vector = inputs.vector as FloatArray;
    const start = startOf(parameters, row, gaps.length);
    const from = startOf(vector, row, gaps.length);
    const top = this.readGaps(parameters, start, gaps);
    if (Number.isNaN(top) || !isValidVector(vector, from, gaps.length)) return NaN;
    for (let i = 0; i < gaps.length; i++) {
      const t = vector[from + i];
      const logit = parameters[start + i];
      // Of the three terms, the two that cancel most are added first.
      const least = this.inLogits ? Math.min(Math.abs(logit + t), Math.abs(top - t)) : Infinity;
      tiltedGaps[i] =
        least >= gaps[i] ? gaps[i] - t : least === Math.abs(top - t) ? top - t - logit : top - (logit + t);
    }
    let lowest = Infinity;
    for (let i = 0; i < gaps.length; i++) if (tiltedGaps[i] < lowest) lowest = tiltedGaps[i];
    for (let i = 0; i < gaps.length; i++) tiltedGaps[i] -= lowest;
    return -lowest;
  }
}
