import { type Chunk, startOf } from '../../batch/chunk.js';
import type { Job } from '../../batch/job.js';
import type { FloatArray } from '../../batch/types.js';
import { type GapReader, gapReaderFor } from './gaps.js';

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
