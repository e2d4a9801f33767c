// The geometry of a weighted least-squares fit: how much each row and unit moves a linear function of the coefficients.
import type { ArrowFactor } from '../arrow.js';
import { gramOf, type Rows, whitened } from '../rows.js';
import { addRidge } from '../solver/problem.js';
import { dot, squaredLength } from '../vectors.js';
import { UnitSum, type Units } from './units.js';

/** A unit with more leverage has no residual to speak of. */
export const FULL_LEVERAGE = 0.99;

/** An error cannot be told if such units have more than this share of it. */
const UNSEEN_SHARE = 0.05;

/** The rows that bear on a contrast. */
export interface Support {
  units: Units;
  /** For a level of the leading factor against the baseline: its group. The contrast then has only that group's slots. */
  group: number | undefined;
}

/** The contrast's error is Σ influence × weight × residual over the rows. */
export interface Influence {
  /** The contrast in the whitened terms. */
  direction: Float64Array;
  /** For each of the units' members. */
  influences: Float64Array;
  /** For each unit: the share of its variance that the fit absorbs. */
  leverages: Float64Array;
  /** Σ information × influence², over all rows and over the support. */
  total: number;
  supported: number;
  /** So many units with equal shares of the error would tell as much about it. */
  effectiveUnits: number;
  /** The share of the error that the residuals are expected to show. */
  seen: number;
  /** Whether too much of the error comes from units that the fit passes through. */
  isBlind: boolean;
}

export class Projection {
  readonly factor: ArrowFactor;
  /** With whitened terms. */
  readonly rows: Rows;
  /** The leverage of each unit's mean, by its id. */
  readonly leverages: Float64Array;
  private readonly information: Float64Array;
  private readonly spread: Float64Array;

  /** `information` is each row's weight in the fit. */
  constructor(rows: Rows, units: Units, information: Float64Array, ridge = 0) {
    this.factor = addRidge(gramOf(rows, information), ridge).factor(1e-14);
    this.rows = whitened(rows, this.factor);
    this.information = information;
    this.spread = new Float64Array(rows.layout.size);
    this.leverages = new Float64Array(units.count);
    const sum = new UnitSum(rows.layout);
    for (let unit = 0; unit < units.count; unit++) {
      if (!rows.clusters) {
        this.leverages[unit] = this.rowLeverage(unit);
        continue;
      }
      sum.set(this.rows, units, unit, information);
      let total = 0;
      for (let i = units.starts[unit]; i < units.starts[unit + 1]; i++) total += information[units.members[i]];
      this.leverages[unit] = total > 0 ? sum.squaredLength() / total : 0;
    }
  }

  rowLeverage(row: number): number {
    const { z, layout, copies } = this.rows;
    return (this.information[row] * squaredLength(z, row, layout.width)) / copies[row];
  }

  influenceOn(contrast: Float64Array, { units, group }: Support): Influence {
    const { information, factor } = this;
    const { layout, groups, z, weights } = this.rows;
    const { count, members, starts, copies, ids } = units;
    const direction = contrast.slice();
    if (group === undefined) factor.forward(direction);
    else factor.whitenRow(group, direction);
    // Only this group's rows and the baseline's are visited, so what other groups left in `spread` is never read.
    const vector = group === undefined ? direction : this.spread;
    for (let slot = 0; group !== undefined && slot < layout.width; slot++)
      vector[layout.termAt(group, slot)] = direction[slot];

    const total = dot(direction, direction);
    const [influences, leverages] = [new Float64Array(members.length), new Float64Array(count)];
    let supported = 0;
    let unseen = 0;
    let variance = 0;
    let squares = 0;
    let seen = 0;
    for (let unit = 0; unit < count; unit++) {
      let mass = 0;
      let sum = 0;
      let share = 0;
      let own = 0;
      for (let i = starts[unit]; i < starts[unit + 1]; i++) {
        const row = members[i];
        const influence = layout.dot(groups[row], z, row * layout.width, vector);
        influences[i] = influence;
        mass += information[row];
        sum += information[row] * influence;
        share += information[row] * influence * influence;
        own += (information[row] * influence * influence * weights[row]) / copies[unit];
      }
      if (!(share > 0)) continue;
      // What the contrast asks of a cluster's mean has that mean's leverage. What it asks within the cluster has only its own.
      const between = (sum / mass) * (sum / share);
      leverages[unit] = between * this.leverages[ids[unit]] + ((1 - between) * share) / (total * copies[unit]);
      if (leverages[unit] > FULL_LEVERAGE) unseen += share;
      supported += share;
      variance += own;
      squares += (own * own) / copies[unit];
      seen += own * (1 - leverages[unit]);
    }
    const isBlind = !(unseen < UNSEEN_SHARE * supported);
    return {
      direction,
      influences,
      leverages,
      total,
      supported,
      effectiveUnits: variance ** 2 / squares,
      seen: seen / variance,
      isBlind,
    };
  }
}
