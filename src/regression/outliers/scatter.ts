// The outlier score of a fitted model: the Mahalanobis distance of a row's log residuals. Their correlation is taken as a few
// leading directions and an even rest, and is shrunk, so that time and memory are linear in the parts.

import { scatter } from '../../util/scatter.js';
import { ArrowMatrix, Layout } from '../arrow.js';
import type { Terms } from '../design/design.js';
import { addTransposed, denseTerms, times } from '../rows.js';
import type { Calibration, Scatter } from '../types.js';
import { addMultiple, dot, indicesWhere, joined, rowOf, sumOf, takeRows } from '../vectors.js';
import { calibrationOf, scoreReachedBy } from './calibration.js';
import type { Judge } from './ranking.js';

/** A share of 0 counts as this much of its mean, which keeps zeros ordinary. */
const ZERO = 0.2;

/** Of a part's mean share. */
const OFFSET = 0.003;

/** A part that fewer rows have shows too little of its spread, which is taken as at least `RARE_SPREAD`. */
const FEW_ROWS = 10;
const RARE_SPREAD = 1;

/** A part is known to be absent where its mean is below this much of its mean share. */
const ABSENT = 1e-3;

const MOST_DIRECTIONS = 16;
const POWER_ITERATIONS = 3;

/** Shares add up to 1, which leaves almost no spread in one direction. Some shrinking keeps that from ruling the score. */
const LEAST_SHRINKAGE = 0.02;

/** No part's spread is taken for less than this share of the median part's. */
const LEAST_SPREAD = 0.05;

/** One wrong part is lost in an average over many, so the worst one's squared residual, given the others, is added at this weight. */
const WORST_WEIGHT = 0.5;

/** So many of the rows, nearest first, are taken to be ordinary when the rows are weighed. */
const ORDINARY = 0.95;
const LEAST_WEIGHT = 0.1;

/** Below this spread of a log residual, and this score, rows that are the same differ by rounding. */
const NO_SPREAD = 1e-4;
const NO_SCORE = 0.1;

const FOLDS = 5;

type Shape = Omit<Scatter, 'offsets'>;

/** How often each part occurs. */
interface Presence {
  offsets: number[];
  isRare: boolean[];
  /** The share of the rows in which it is not known to be absent. Only those show its spread. */
  expectedIn: number[];
}

function logResidual(share: number, mean: number, offset: number): number {
  return Math.log(ZERO + (share + offset) / (mean + offset));
}

/**
 * A part with zeros is offset by half its detection limit, so that a trace of it is no surprise. The limit is its smallest share
 * above 0 or, if few rows have it, the median of those over such parts.
 */
function presenceOf(x: Float64Array, mean: Float64Array, sizes: Float64Array): Presence {
  const parts = sizes.length;
  const [smallest, present, absent] = [new Float64Array(parts).fill(1), new Int32Array(parts), new Int32Array(parts)];
  for (let at = 0; at < x.length; at++) {
    if (x[at] === 0 && mean[at] < ABSENT * sizes[at % parts]) absent[at % parts]++;
    if (x[at] === 0) continue;
    smallest[at % parts] = Math.min(smallest[at % parts], x[at]);
    present[at % parts]++;
  }
  const hasZeros = (part: number): boolean => present[part] < x.length / parts;
  const limits = smallest.filter((_, part) => present[part] > 0 && hasZeros(part)).sort();
  const limitOf = (part: number): number =>
    present[part] < FEW_ROWS ? (limits[limits.length >> 1] ?? 0) : smallest[part];
  return {
    offsets: Array.from(sizes, (size, part) => Math.max(OFFSET * size, hasZeros(part) ? limitOf(part) / 2 : 0)),
    expectedIn: Array.from(absent, (count, part) => (present[part] < FEW_ROWS ? 1 : 1 - (count * parts) / x.length)),
    isRare: Array.from(present, (count, part) => count < FEW_ROWS && hasZeros(part)),
  };
}

/** In place. Vectors that depend on earlier ones are left out. */
function orthonormalised(vectors: Float64Array[]): Float64Array[] {
  const basis: Float64Array[] = [];
  for (const vector of vectors) {
    const before = dot(vector, vector);
    for (const unit of basis) addMultiple(vector, -dot(unit, vector), unit);
    const length = Math.sqrt(dot(vector, vector));
    if (length ** 2 > 1e-12 * before) basis.push(vector.map((value) => value / length));
  }
  return basis;
}

function leadingDirections(rows: Terms, weights: Float64Array): Float64Array[] {
  const parts = rows.layout.size;
  if (parts <= MOST_DIRECTIONS)
    return Array.from({ length: parts }, (_, i) => new Float64Array(parts).fill(1, i, i + 1));
  let directions: Float64Array[] = Array.from({ length: MOST_DIRECTIONS }, (_, i) =>
    new Float64Array(parts).map((_, part) => scatter(i * parts + part) - 0.5),
  );
  for (let count = 0; count < POWER_ITERATIONS && directions.length > 0; count++) {
    const { length } = directions;
    const along = times(rows, joined(directions)).map((value, at) => value * weights[Math.floor(at / length)]);
    const products = addTransposed(rows, along, new Float64Array(length * parts));
    directions = orthonormalised(directions.map((_, i) => rowOf(products, i, parts)));
  }
  return directions;
}

function shapeOf(
  residuals: Float64Array,
  { isRare, expectedIn }: Presence,
  counts: Float64Array,
  givenPrecision?: number,
): Shape {
  const parts = isRare.length;
  const total = sumOf(counts);
  const weights = counts.map((count) => count / total);
  const standardised = denseTerms(residuals.slice(), parts);
  const rows = Array.from(weights, (_, row) => rowOf(standardised.z, row, parts));
  const [centres, variances] = [new Float64Array(parts), new Float64Array(parts)];
  for (const [row, values] of rows.entries()) addMultiple(centres, weights[row], values);
  for (const [row, values] of rows.entries()) {
    addMultiple(values, -1, centres);
    for (let part = 0; part < parts; part++) variances[part] += (weights[row] * values[part] ** 2) / expectedIn[part];
  }
  const varying = variances.filter((variance) => variance > 1e-12).sort();
  const median = varying[varying.length >> 1] ?? 1e-12;
  // One more row, as spread as the median part, steadies the parts that few rows have.
  const scales = variances.map((variance, part) =>
    Math.sqrt(
      Math.max(
        variance + (median - variance) / (total + 1),
        isRare[part] ? RARE_SPREAD ** 2 : LEAST_SPREAD ** 2 * median,
        NO_SPREAD ** 2,
      ),
    ),
  );
  for (const values of rows) for (let part = 0; part < parts; part++) values[part] /= scales[part];

  const directions = leadingDirections(standardised, weights);
  const shrinkage = LEAST_SHRINKAGE + ((1 - LEAST_SHRINKAGE) * directions.length) / (total + directions.length);
  const correlation = new ArrowMatrix(Layout.dense(directions.length));
  const projections = times(standardised, joined(directions));
  let left = 0;
  for (const [row, values] of rows.entries()) {
    const along = rowOf(projections, row, directions.length);
    correlation.addOuter(0, along, 0, (1 - shrinkage) * weights[row]);
    left += weights[row] * (dot(values, values) - dot(along, along));
  }
  for (const i of directions.keys()) correlation.addToDiagonal(i, shrinkage);
  const precision =
    givenPrecision ?? 1 / (shrinkage + ((1 - shrinkage) * Math.max(0, left)) / Math.max(1, parts - directions.length));
  const factor = correlation.factor(0);
  const corrections = directions.map((direction, i) => {
    const correction = direction.map((value) => -precision * value);
    for (const [k, entry] of factor.solve(new Float64Array(directions.length).fill(1, i, i + 1)).entries())
      addMultiple(correction, entry, directions[k]);
    return Array.from(correction);
  });
  return {
    centres: [...centres],
    scales: [...scales],
    precision,
    directions: directions.map((direction) => [...direction]),
    corrections,
  };
}

/** A function from a row's log residuals, which it standardises in place, to its score. */
function distanceIn({ centres, scales, precision, ...shape }: Shape): (residuals: Float64Array) => number {
  const [directions, corrections] = [shape.directions, shape.corrections].map((all) =>
    all.map((vector) => Float64Array.from(vector)),
  );
  const solved = new Float64Array(centres.length);
  const diagonal = solved.map((_, part) =>
    directions.reduce((sum, direction, i) => sum + direction[part] * corrections[i][part], precision),
  );
  const ordinary = 1 + WORST_WEIGHT * 2 * Math.log(solved.length);
  return (residuals) => {
    for (let part = 0; part < solved.length; part++) {
      residuals[part] = (residuals[part] - centres[part]) / scales[part];
      solved[part] = precision * residuals[part];
    }
    for (let i = 0; i < directions.length; i++) addMultiple(solved, dot(directions[i], residuals), corrections[i]);
    let worst = 0;
    for (let part = 0; part < solved.length; part++)
      worst = Math.max(worst, (solved[part] * solved[part]) / diagonal[part]);
    return Math.sqrt((Math.max(0, dot(solved, residuals)) / solved.length + WORST_WEIGHT * worst) / ordinary);
  };
}

/**
 * The rows' weights in the covariance, with the same total as `counts`. They rise with a row's distance, so that a small group of
 * ordinary rows, such as one region's, is covered too. They fall again for the farthest rows, which would hide each other.
 */
function weightsOf(residuals: Float64Array, presence: Presence, counts: Float64Array): Float64Array {
  const distanceOf = distanceIn(shapeOf(residuals, presence, counts));
  const distances = counts.map((_, row) =>
    Math.max(NO_SCORE, distanceOf(rowOf(residuals, row, presence.offsets.length).slice())),
  );
  const edge = scoreReachedBy(calibrationOf(distances, counts), 1 - ORDINARY);
  const weights = distances.map(
    (distance, row) => counts[row] * Math.max(LEAST_WEIGHT, Math.min((distance / edge) ** 1.5, (edge / distance) ** 2)),
  );
  const scale = sumOf(counts) / sumOf(weights);
  return weights.map((weight) => scale * weight);
}

/** One wrong amount moves all the other shares alike, unless they are 0. So the median of those moves is taken out first. */
function mostOutOfLine(
  residuals: Float64Array,
  { centres, scales }: Shape,
  x: Float64Array,
  start: number,
  scratch: Float64Array,
): number {
  let present = 0;
  for (let i = 0; i < scales.length; i++) {
    scratch[i] = x[start + i] > 0 ? residuals[i] - centres[i] : Infinity;
    present += Number(x[start + i] > 0);
  }
  // Of two parts, neither can be told from the shift.
  const shift = present > 2 ? (scratch.sort()[present >> 1] + scratch[(present - 1) >> 1]) / 2 : 0;
  let part = 0;
  let worst = 0;
  for (let i = 0; i < scales.length; i++) {
    const size = Math.abs(residuals[i] - centres[i] - (x[start + i] > 0 ? shift : 0)) / scales[i];
    if (size <= worst) continue;
    worst = size;
    part = i;
  }
  return part;
}

export function scatterJudge(fitted: Scatter & Calibration, x: Float64Array, mean: Float64Array): Judge {
  const [distanceOf, offsets] = [distanceIn(fitted), Float64Array.from(fitted.offsets)];
  const parts = offsets.length;
  const [residuals, scratch] = [0, 1].map(() => new Float64Array(parts));
  const residualsIn = (row: number): Float64Array => {
    for (let part = 0, at = row * parts; part < parts; part++, at++)
      residuals[part] = logResidual(x[at], mean[at], offsets[part]);
    return residuals;
  };
  return {
    ...{ parts, x, mean },
    scoreOf: (row) => distanceOf(residualsIn(row)),
    partOf: (row) => mostOutOfLine(residualsIn(row), fitted, x, row * parts, scratch),
    calibrationOf: () => fitted,
  };
}

/**
 * `mean` should be each row's mean as the other rows predict it. Scores are calibrated on rows that are held out of the
 * correlation too. `sizes` are the parts' mean shares, above 0.
 */
export async function fitScatter(
  x: Float64Array,
  mean: Float64Array,
  counts: Float64Array,
  sizes: Float64Array,
  pause: () => Promise<void>,
): Promise<Scatter & Calibration> {
  const parts = sizes.length;
  const presence = presenceOf(x, mean, sizes);
  const { offsets } = presence;
  const residuals = x.map((share, at) => logResidual(share, mean[at], offsets[at % parts]));
  const weights = weightsOf(residuals, presence, counts);
  const whole = shapeOf(residuals, presence, weights);
  const scores = new Float64Array(counts.length).fill(NO_SCORE);
  // Folds that go by the residuals themselves do not depend on the order of the rows.
  const keys = counts.map((_, row) =>
    rowOf(residuals, row, parts).reduce((sum, value) => sum + Math.sin(100 * value), 0),
  );
  const order = indicesWhere(counts.length, () => true).sort((a, b) => keys[a] - keys[b]);
  for (let fold = 0; fold < FOLDS && counts.length > 1; fold++) {
    const others = order.filter((_, i) => i % FOLDS !== fold);
    // Fewer rows leave less outside their leading directions, so a fold's own precision would raise its scores.
    const distanceOf = distanceIn(
      shapeOf(takeRows(residuals, others, parts), presence, takeRows(weights, others), whole.precision),
    );
    for (let i = fold; i < order.length; i += FOLDS)
      scores[order[i]] = Math.max(NO_SCORE, distanceOf(rowOf(residuals, order[i], parts).slice()));
    await pause();
  }
  const calibration = calibrationOf(scores, counts);
  // The weights lower most rows' scores, and the median row is to score about 1.
  const unit = Math.min(1, scoreReachedBy(calibration, 0.5));
  return {
    offsets,
    ...whole,
    scales: whole.scales.map((scale) => scale * unit),
    scores: calibration.scores.map((score) => score / unit),
    shares: calibration.shares,
  };
}
