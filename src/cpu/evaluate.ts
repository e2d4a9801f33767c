import { addUpTerms, type Chunk, floatsOf, type ResultArrays, startOf, withTermsForTotals } from '../batch/chunk.js';
import { widthOf } from '../batch/description.js';
import type { Input, Job } from '../batch/job.js';
import { rowOutputsOf } from '../batch/signature.js';
import type { FloatArray } from '../batch/types.js';
import { meanGap, readShares } from './composition.js';
import { RowSolver } from './contour.js';
import { type GapReader, gapReaderFor } from './gaps.js';
import { Moments } from './moments.js';
import { isValidVector } from './vector.js';

function copyRow(parts: number, out: FloatArray, to: number, values: FloatArray, start: number): void {
  if (out !== values) for (let i = 0; i < parts; i++) out[to + i] = values[start + i];
}

function divideByLambda(parts: number, gradient: FloatArray, to: number, lambda: FloatArray, start: number): void {
  for (let i = 0; i < parts; i++) {
    const weight = lambda[start + i];
    if (weight > 0) gradient[to + i] /= weight;
  }
}

/** Computes one job's chunks in float64. */
export class CpuEvaluator {
  private readonly job: Job;
  private readonly solver: RowSolver;
  private readonly moments: Moments | undefined;
  private readonly readGaps: GapReader;
  private readonly onlyMode: boolean;
  private readonly rowGaps: Float64Array;
  private readonly shares: Float64Array;
  private readonly sharedParameters: FloatArray | undefined;
  private solvedSharedRows = 0;
  /** The slot whose row the solver holds. */
  private lastSolved = 0;
  // One slot for each shared parameter row, or a single slot for the current row. An invalid row's top is NaN.
  private readonly tops: Float64Array;
  private readonly logsAboveTop: Float64Array;
  private readonly gaps: Float64Array;
  private readonly sharedMeans: Float64Array | undefined;

  constructor(job: Job) {
    const { parts, fanOut } = job;
    this.job = job;
    this.solver = new RowSolver(parts);
    this.onlyMode = job.outputs.every(({ name }) => name === 'mode');
    this.moments = job.outputs.some(({ order }) => order === 2) ? new Moments(this.solver) : undefined;
    this.readGaps = gapReaderFor(job.inputs.parameters);
    this.rowGaps = new Float64Array(parts);
    this.shares = new Float64Array(parts);
    this.sharedParameters = job.sharesParameters ? floatsOf((job.inputs.parameters as Input).values) : undefined;
    this.tops = new Float64Array(fanOut);
    this.logsAboveTop = new Float64Array(fanOut);
    this.gaps = fanOut === 1 ? this.rowGaps : new Float64Array(fanOut * parts);
    this.sharedMeans = job.sharesParameters ? this.roomForMeans(fanOut) : undefined;
  }

  run(chunk: Chunk): void {
    const { job, gaps, shares, tops, logsAboveTop, sharedParameters, moments } = this;
    const { parts, fanOut, close } = job;
    const { x, vector } = chunk.inputs;
    const parameters = sharedParameters ?? (chunk.inputs.parameters as FloatArray);
    const inLambda = job.parameter === 'lambda';
    const { results } = withTermsForTotals(job, chunk);
    // Looked up once, as the shape of `results` differs from call to call.
    const { logNormalizer, logLikelihood, entropy, mean, mode, logNormalizerGradient, logLikelihoodGradient } = results;
    // The means go straight into a float64 result if there is one, and are read before it is changed.
    const means =
      this.sharedMeans ??
      [mean, logNormalizerGradient, logLikelihoodGradient].find((values) => values instanceof Float64Array) ??
      this.roomForMeans(chunk.rows);
    for (; sharedParameters && this.solvedSharedRows < fanOut; this.solvedSharedRows++) {
      this.solve(parameters, this.solvedSharedRows * parts, this.solvedSharedRows, means);
    }
    let validX = true;
    for (let row = 0, result = 0; row < chunk.rows; row++) {
      if (x && row * parts < x.length) validX = readShares(x, row * parts, close, shares);
      const vectorStart = vector ? startOf(vector, row, parts) : 0;
      const valid = validX && (!vector || isValidVector(vector, vectorStart, parts));
      if (!sharedParameters) this.solve(parameters, row * parts, 0, means);
      for (let slot = 0; slot < fanOut; slot++, result++) {
        const start = (sharedParameters ? slot : row) * parts;
        const from = slot * parts;
        const to = result * parts;
        if (!valid || Number.isNaN(tops[slot])) {
          this.writeInvalid(results, result);
          continue;
        }
        if (logNormalizer) logNormalizer[result] = tops[slot] + logsAboveTop[slot];
        if (logLikelihood) logLikelihood[result] = -meanGap(parts, shares, gaps, from) - logsAboveTop[slot];
        if (mode) this.writeMode(mode, to, from);
        if (means) {
          if (entropy) entropy[result] = meanGap(parts, means, gaps, from, start) + logsAboveTop[slot];
          if (mean) copyRow(parts, mean, to, means, start);
          if (logLikelihoodGradient) {
            for (let i = 0; i < parts; i++) {
              logLikelihoodGradient[to + i] = gaps[from + i] < Infinity ? shares[i] - means[start + i] : 0;
            }
            if (inLambda) divideByLambda(parts, logLikelihoodGradient, to, parameters, start);
          }
          if (logNormalizerGradient) {
            copyRow(parts, logNormalizerGradient, to, means, start);
            if (inLambda) divideByLambda(parts, logNormalizerGradient, to, parameters, start);
          }
        }
        if (!moments) continue;
        if (slot !== this.lastSolved) this.solve(parameters, start, slot);
        this.writeMoments(moments, results, result, vector as FloatArray, vectorStart);
      }
    }
    addUpTerms(job, results, chunk);
  }

  private roomForMeans(rows: number): Float64Array | undefined {
    return this.job.outputs.some(({ order }) => order === 1) ? new Float64Array(rows * this.job.parts) : undefined;
  }

  private solve(parameters: FloatArray, start: number, slot: number, means?: FloatArray): void {
    const { solver, rowGaps, job } = this;
    this.tops[slot] = this.readGaps(parameters, start, rowGaps);
    if (this.gaps !== rowGaps) this.gaps.set(rowGaps, slot * job.parts);
    if (Number.isNaN(this.tops[slot]) || this.onlyMode) return;
    solver.solve(rowGaps);
    this.lastSolved = slot;
    if (means) solver.writeMeans(means, start);
    this.logsAboveTop[slot] = solver.logAboveTop();
  }

  private writeMode(mode: FloatArray, to: number, from: number): void {
    const { gaps, job } = this;
    let tops = 0;
    for (let i = 0; i < job.parts; i++) if (gaps[from + i] === 0) tops++;
    for (let i = 0; i < job.parts; i++) mode[to + i] = gaps[from + i] === 0 ? 1 / tops : 0;
  }

  private writeMoments(moments: Moments, results: ResultArrays, row: number, vector: FloatArray, from: number): void {
    const { variance, covariance, covarianceProduct } = results;
    const { parts } = this.job;
    if (variance) moments.writeVariances(variance, row * parts, 1);
    if (covariance) moments.writeCovariance(covariance, row * parts * parts);
    if (covarianceProduct) moments.writeProduct(vector, from, covarianceProduct, row * parts);
  }

  private writeInvalid(results: ResultArrays, row: number): void {
    for (const output of rowOutputsOf(this.job)) {
      const width = widthOf(output, this.job.parts);
      results[output.name]?.fill(NaN, row * width, (row + 1) * width);
    }
  }
}
