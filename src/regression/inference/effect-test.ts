// The score test of one effect on one part: Σ influence × residual, with the residuals of the model that lacks the predictor
// and the influences of least squares, which do not depend on the shares. It is referred to the first four moments of its
// permutations (Zhou and Wright 2015). If the predictor varies within clusters, they have their signs changed instead
// (Hemerik, Goeman and Finos 2020).
import { addTransposed, times } from '../rows.js';
import { columnOf, dot, sumOf } from '../vectors.js';
import { type PowerSums, powerSums, shapeOfCorrelation, varianceFactor, varianceRatioOf } from './moments.js';
import type { NullResiduals } from './null-residuals.js';
import type { Influence, Projection, Support } from './projection.js';
import { pearsonP } from './tails.js';

/** With fewer units there are too few permutations for any test. */
export const FEWEST_UNITS = 4;

export interface ScoreTest {
  /** The effect in a linear model of the residuals, and its standard error if there is none. */
  score: number;
  se: number;
  p: number;
}

/** One part's null residuals, split by least squares on all the terms. */
export interface Split {
  /** In the whitened terms. */
  coefficients: Float64Array;
  rest: Float64Array;
}

export function splitPart({ rows }: Projection, { residuals, signal }: NullResiduals, part: number): Split {
  const coefficientsOf = (values: Float64Array): Float64Array =>
    addTransposed(
      rows,
      values.map((value, row) => value * rows.weights[row]),
      new Float64Array(rows.layout.size),
    );
  const own = columnOf(residuals, part, rows.parts);
  const coefficients = coefficientsOf(own);
  return {
    coefficients: signal === residuals ? coefficients : coefficientsOf(columnOf(signal, part, rows.parts)),
    rest: times(rows, coefficients).map((fitted, row) => own[row] - fitted),
  };
}

/** What the tests of one effect share, for every part. */
export class EffectTest {
  readonly influence: Influence;
  private readonly projection: Projection;
  private readonly support: Support;
  private readonly permutes: boolean;
  private readonly count: number;
  private readonly residualDegrees: number;
  /** The square of each unit's mean influence, less the mean of those. */
  private readonly squaredMeans: Float64Array;
  private readonly meanSums: PowerSums;

  constructor(leastSquares: Projection, contrast: Float64Array, support: Support, permutes: boolean) {
    this.projection = leastSquares;
    this.support = support;
    this.permutes = permutes;
    this.influence = leastSquares.influenceOn(contrast, support);
    const { members, starts, copies, ids } = support.units;
    const { weights } = leastSquares.rows;
    this.count = sumOf(copies);
    this.residualDegrees =
      1 + copies.reduce((sum, own, unit) => sum + own * (1 - leastSquares.leverages[ids[unit]]), 0);
    const means = copies.map((_, unit) => {
      let mass = 0;
      let sum = 0;
      for (let i = starts[unit]; i < starts[unit + 1]; i++) {
        mass += weights[members[i]];
        sum += weights[members[i]] * this.influence.influences[i];
      }
      return sum / mass;
    });
    const centre = dot(means, copies) / this.count;
    this.squaredMeans = means.map((mean) => (mean - centre) ** 2);
    this.meanSums = powerSums(means, copies);
  }

  get holds(): boolean {
    return !this.influence.isBlind && this.count >= FEWEST_UNITS && (!this.permutes || this.residualDegrees > 1.5);
  }

  /** Undefined if the residuals are all 0. */
  test({ coefficients, rest }: Split): ScoreTest | undefined {
    const { influences, direction, total, supported } = this.influence;
    const { layout, weights } = this.projection.rows;
    const { units, group } = this.support;
    const { members, starts, copies } = units;
    const score = group === undefined ? dot(direction, coefficients) : layout.dot(group, direction, 0, coefficients);
    // Each unit's sum of residuals with the effect left in them, and without it.
    const [sums, rests] = [new Float64Array(units.count), new Float64Array(units.count)];
    for (let unit = 0; unit < units.count; unit++) {
      for (let i = starts[unit]; i < starts[unit + 1]; i++) {
        const weight = (weights[members[i]] / copies[unit]) * (this.permutes ? 1 : influences[i]);
        sums[unit] += weight * (rest[members[i]] + (influences[i] * score) / total);
        rests[unit] += weight * rest[members[i]];
      }
    }
    const powers = powerSums(sums, copies, this.permutes);
    if (!(powers.second > 0)) return undefined;
    const { variance, skewness, kurtosis } = this.permutes
      ? this.permuted(powers, rests)
      : { variance: powers.second, skewness: 0, kurtosis: 3 - (2 * powers.fourth) / powers.second ** 2 };
    const se = Math.sqrt((variance * total) / supported);
    return { score, se, p: pearsonP(score / se, skewness, kurtosis) };
  }

  private permuted(powers: PowerSums, rests: Float64Array): { variance: number; skewness: number; kurtosis: number } {
    const { count, meanSums } = this;
    const { copies, ids } = this.support.units;
    const leverageOf = (unit: number): number => this.projection.leverages[ids[unit]];
    const factor = varianceFactor([varianceRatioOf(this.squaredMeans, rests, leverageOf, copies, powers)]);
    return {
      variance: (factor * meanSums.second * powers.second) / this.residualDegrees,
      ...shapeOfCorrelation(count, meanSums, powers),
    };
  }
}
