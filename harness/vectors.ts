import type { Batch, ParameterName } from '../src/index.js';
import type { Moments, RowOutputName, Truth } from './errors.js';
import { Random } from './random.js';

/** One row with its exact values. */
interface Vector {
  parameter: ParameterName;
  values: number[];
  logAboveTop: number;
  mean: number[];
  logZ?: number;
  moments: Moments | undefined;
}

/** The rows of one file that have the same number of parts and the same parameter. */
export interface VectorBatch {
  parts: number;
  parameter: ParameterName;
  rows: number;
  batch: Batch;
  truth: Truth;
  vector: Float32Array;
  /** The outputs beyond the first order that the file has the truth for. */
  momentOutputs: RowOutputName[];
}

type TwoLevelLine = Record<'K' | 'top' | 'gap' | 'logZ' | 'meanTop' | 'meanRest' | 'varTop' | 'varRest', number>;

/** The three forms of a line, as docs/accuracy.md describes them. */
type Line =
  | {
      parameter: ParameterName;
      levels: (number | null)[];
      counts: number[];
      logAboveTop: number;
      means: number[];
      variances?: number[];
      covariances?: number[][];
    }
  | { eta: number[]; logZ: number; mean: number[]; entropy: number; covariance?: number[][] }
  | TwoLevelLine;

/** Larger matrices take too long to leave a page, and have a test of their own. */
const MAX_SENT_COVARIANCE = 129;

/** The level of each part, shuffled so that no level keeps to one thread or block. */
export function shuffledLevels(counts: number[], random: Random): number[] {
  const levels = counts.flatMap((count, level) => new Array<number>(count).fill(level));
  for (let i = levels.length - 1; i > 0; i--) {
    const other = Math.floor(random.uniform(0, i + 1));
    [levels[i], levels[other]] = [levels[other], levels[i]];
  }
  return levels;
}

function vectorOf(line: Line, random: Random): Vector {
  if ('eta' in line) {
    const { eta, logZ, mean, entropy, covariance: covariances } = line;
    // Under a large offset, logZ − top has lost digits that the entropy still holds.
    const top = Math.max(...eta);
    const logAboveTop = entropy - eta.reduce((sum, logit, i) => sum + (top - logit) * mean[i], 0);
    const moments = covariances && {
      levelOf: [...eta.keys()],
      variances: covariances.map((row, i) => row[i]),
      covariances,
    };
    return { parameter: 'eta', values: eta, logAboveTop, mean, logZ, moments };
  }
  const {
    parameter,
    levels,
    counts,
    logAboveTop,
    means,
    variances,
    covariances = [],
  } = 'levels' in line
    ? line
    : {
        parameter: 'eta' as const,
        levels: [0, -line.gap],
        counts: [line.top, line.K - line.top],
        logAboveTop: line.logZ,
        means: [line.meanTop, line.meanRest],
        variances: [line.varTop, line.varRest],
      };
  const order = shuffledLevels(counts, random);
  return {
    parameter,
    values: order.map((i) => levels[i] ?? -Infinity),
    logAboveTop,
    mean: order.map((i) => means[i]),
    moments: variances && { levelOf: order, variances, covariances },
  };
}

/** Seeded compositions for the rows, with nothing on absent parts. */
function compositionsFor(parts: number, mean: Float64Array): Float32Array {
  const random = new Random(parts);
  const x = new Float32Array(mean.length);
  for (let start = 0; start < x.length; start += parts) {
    const means = mean.subarray(start, start + parts);
    // Near the mean, where the gradient cancels most, and with some zeros.
    const largest = means.reduce((a, b) => Math.max(a, b));
    const amounts = means.map((value) =>
      value < largest && random.uniform() < 0.25 ? 0 : value * random.uniform(0.5, 2),
    );
    const sum = amounts.reduce((a, b) => a + b);
    x.set(
      amounts.map((amount) => amount / sum),
      start,
    );
  }
  return x;
}

/** Seeded vectors in which every part counts, however small its variance. */
function directionsFor(mean: Float64Array): Float32Array {
  const random = new Random(mean.length);
  return Float32Array.from(mean, (value) => random.uniform(-1, 1) / Math.max(value, 1e-29));
}

function momentOutputsFor(parts: number, moments: Moments | undefined): RowOutputName[] {
  if (!moments) return [];
  if (moments.covariances.length === 0) return ['variance'];
  return ['variance', 'covarianceProduct', ...(parts <= MAX_SENT_COVARIANCE ? (['covariance'] as const) : [])];
}

export function parseVectors(text: string): VectorBatch[] {
  const random = new Random(1);
  const groups = new Map<string, Vector[]>();
  for (const line of text.trim().split('\n')) {
    const vector = vectorOf(JSON.parse(line), random);
    const key = `${vector.parameter} ${vector.values.length}`;
    groups.set(key, [...(groups.get(key) ?? []), vector]);
  }
  return [...groups.values()].map((vectors) => {
    const [{ parameter, values }] = vectors;
    const parts = values.length;
    const given = new Float32Array(vectors.length * parts);
    const mean = new Float64Array(given.length);
    for (const [row, vector] of vectors.entries()) {
      given.set(vector.values, row * parts);
      mean.set(vector.mean, row * parts);
    }
    return {
      parts,
      parameter,
      rows: vectors.length,
      batch: { parts, ...(parameter === 'eta' ? { eta: given } : { lambda: given }), x: compositionsFor(parts, mean) },
      truth: {
        logAboveTop: vectors.map(({ logAboveTop }) => logAboveTop),
        mean,
        logZ: vectors.map(({ logZ }) => logZ),
        moments: (row: number) => vectors[row].moments as Moments,
      },
      vector: directionsFor(mean),
      momentOutputs: momentOutputsFor(parts, vectors[0].moments),
    };
  });
}
