import type { Chunk } from '../batch/chunk.js';
import type { Draws } from '../batch/draws.js';
import type { Job } from '../batch/job.js';
import type { FloatArray } from '../batch/types.js';
import { type GapReader, gapReaderFor } from './gaps.js';
import { DrawStream } from './random.js';
import { Saddle } from './saddle.js';

/** Exact draws by rejection. shaders/sample.wgsl has the method. */
export class Sampler {
  private readonly readGaps: GapReader;
  private readonly saddle = new Saddle();
  private readonly random = new DrawStream();
  private readonly weights: Float64Array;
  private readonly y: Float64Array;
  /** The top part if it is heavy, else −1. */
  private leftOut = -1;

  constructor({ parts, inputs }: Job) {
    this.readGaps = gapReaderFor(inputs.parameters);
    this.weights = new Float64Array(parts);
    this.y = new Float64Array(parts);
  }

  run({ rows, inputs, draws, results }: Chunk): void {
    const parts = this.y.length;
    const out = results.sample as FloatArray;
    let weighedRow = -1;
    let valid = false;
    for (let draw = 0; draw < rows; draw++) {
      const row = this.random.seek(draws as Draws, draw);
      if (row !== weighedRow) valid = this.weigh(inputs.parameters as FloatArray, row * parts);
      weighedRow = row;
      if (valid) this.draw(out, draw * parts);
      else out.fill(NaN, draw * parts, (draw + 1) * parts);
    }
  }

  private weigh(parameters: FloatArray, start: number): boolean {
    const { weights, saddle, y: gaps } = this;
    if (Number.isNaN(this.readGaps(parameters, start, gaps))) return false;
    saddle.find(gaps, 0);
    for (let i = 0; i < gaps.length; i++) weights[i] = 1 / (saddle.shift + gaps[i]);
    this.leftOut = 2 * Math.PI * saddle.shift ** 2 < saddle.present - 1 / 6 ? gaps.indexOf(0) : -1;
    if (this.leftOut >= 0) weights[this.leftOut] = 0;
    return true;
  }

  /** With probability exp(−cost). */
  private accepts(cost: number): boolean {
    return cost <= -Math.log(this.random.uniform());
  }

  private draw(out: FloatArray, start: number): void {
    const { weights, y, random, leftOut } = this;
    const { shift, present } = this.saddle;
    for (;;) {
      let plain = 0;
      let total = 0;
      for (let i = 0; i < y.length; i++) {
        const exponential = weights[i] > 0 ? -Math.log(random.uniform()) : 0;
        y[i] = exponential * weights[i];
        plain += exponential;
        total += y[i];
      }
      if (leftOut >= 0 && total > 1) continue;
      const z = plain / (total * present) - 1;
      const cost = leftOut >= 0 ? shift * (1 - total) : present * (z - Math.log1p(z));
      if (!this.accepts(cost)) continue;
      const divisor = leftOut >= 0 ? 1 : total;
      for (let i = 0; i < y.length; i++) out[start + i] = i === leftOut ? 1 - total : y[i] / divisor;
      return;
    }
  }
}
