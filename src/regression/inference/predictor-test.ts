// The score test of some terms on the whole composition. Its statistic adds up, over the parts, the share of each one's null
// residuals that the terms explain. That needs no reference and no inverse of a K × K matrix. It is referred to the gamma
// distribution that has the moments of its permutations (Kazi-Aoual and others 1995), or of its changes of sign.
import { ArrowMatrix, Layout } from '../arrow.js';
import type { Terms } from '../design/design.js';
import { COLLINEAR } from '../prepare.js';
import { addTransposed, denseTerms, gramOf, meanShares, type Rows, times, whitened } from '../rows.js';
import type { Test } from '../types.js';
import { columnOf, dot, indicesWhere, squaredLength, sumOf } from '../vectors.js';
import { FEWEST_UNITS } from './effect-test.js';
import { powerSums, varianceFactor, varianceRatioOf } from './moments.js';
import type { NullResiduals } from './null-residuals.js';
import { adjustedForMany, gammaP } from './tails.js';
import { isConstantInUnits, UnitSum, type Units } from './units.js';

/** More columns are tested in batches, the commonest parts first, so that time stays linear. Simes's rule joins them. */
const BATCH = 128;

/** Residuals below this share of their part's mean are rounding. */
const NO_RESIDUAL = 1e-7;

function batchesOf<Item>(items: Item[]): Item[][] {
  const size = Math.ceil(items.length / Math.ceil(items.length / BATCH));
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

function joined(tests: Test[]): Test | null {
  if (tests.length === 0) return null;
  const p = Math.min(...(adjustedForMany(tests.map(({ p }) => p)) as number[]));
  return { statistic: tests.reduce((sum, { statistic }) => sum + statistic, 0), p };
}

function rowsFrom(columns: Float64Array[]): Terms {
  const [width, length] = [columns.length, columns[0].length];
  const z = new Float64Array(width * length);
  for (const [i, column] of columns.entries()) for (let row = 0; row < length; row++) z[row * width + i] = column[row];
  return denseTerms(z, width);
}

/** The traces of a dense matrix, its square and its cube. */
function tracesOf(matrix: ArrowMatrix): [number, number, number] {
  const { size } = matrix.layout;
  const traces: [number, number, number] = [0, 0, 0];
  const column = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < size; k++) column[k] = matrix.entries[Math.min(i, k) * size + Math.max(i, k)];
    traces[0] += column[i];
    traces[1] += dot(column, column);
    traces[2] += matrix.quadraticForm(0, column);
  }
  return traces;
}

/** The parts that have residuals, the commonest first. */
function testedParts(rows: Rows, { residuals }: NullResiduals): number[] {
  const [means, largest] = [meanShares(rows), new Float64Array(rows.parts)];
  for (let at = 0; at < residuals.length; at++)
    largest[at % rows.parts] = Math.max(largest[at % rows.parts], Math.abs(residuals[at]));
  return [...means.keys()]
    .filter((part) => means[part] > 0 && largest[part] > NO_RESIDUAL * means[part])
    .sort((a, b) => means[b] - means[a]);
}

/** One row of mean terms for each unit. Undefined if that would take too many of the clusters' degrees of freedom. */
function unitTerms(rows: Rows, units: Units): Terms | undefined {
  if (!rows.clusters) return rows;
  const keepsGroups = isConstantInUnits(units, rows.groups);
  const layout = keepsGroups ? rows.layout : Layout.dense(rows.layout.size);
  if (!keepsGroups && (layout.size > BATCH || 3 * layout.size > units.count)) return undefined;
  const [z, groups, sum] = [
    new Float64Array(units.count * layout.width),
    new Int32Array(units.count),
    new UnitSum(rows.layout),
  ];
  for (let unit = 0; unit < units.count; unit++) {
    sum.set(rows, units, unit, rows.weights);
    groups[unit] = keepsGroups ? sum.groups[0] : 0;
    for (let slot = 0; slot < layout.width; slot++)
      z[unit * layout.width + slot] = sum.vector[layout.termAt(groups[unit], slot)] / sum.vector[rows.layout.intercept];
  }
  // A cluster's mean of a balanced term is rounding, which no check of collinearity would see as 0.
  return { layout, length: units.count, groups, z: z.map((value) => (Math.abs(value) < 1e-12 ? 0 : value)) };
}

/** Least squares on the units, without the excluded terms. */
class LeastSquares {
  readonly rank: number;
  readonly leverages: Float64Array;
  private readonly terms: Terms;
  private readonly copies: Float64Array;

  constructor(terms: Terms, copies: Float64Array, gram: ArrowMatrix, excluded?: Uint8Array) {
    const factor = gram.factor(COLLINEAR, excluded);
    this.terms = whitened(terms, factor);
    this.copies = copies;
    this.rank = terms.layout.size - factor.dropped().length;
    this.leverages = copies.map((_, unit) => squaredLength(this.terms.z, unit, terms.layout.width));
  }

  fitted(values: Float64Array): Float64Array {
    const weighted = values.map((value, unit) => value * this.copies[unit]);
    return times(this.terms, addTransposed(this.terms, weighted, new Float64Array(this.terms.layout.size)));
  }

  residuals(values: Float64Array): Float64Array {
    return this.fitted(values).map((fitted, unit) => values[unit] - fitted);
  }
}

/** Of tr(A B) over the permutations, where A projects on the tested terms and B = E Eᵀ. */
function permutationP(
  statistic: number,
  full: LeastSquares,
  without: LeastSquares,
  copies: Float64Array,
  columns: Float64Array[],
): number {
  const [n, q] = [sumOf(copies), full.rank - without.rank];
  const free = n - without.rank;
  const residuals = rowsFrom(columns);
  const [b1, b2, b3] = tracesOf(gramOf(residuals, copies));
  const aDiagonal = full.leverages.map((leverage, unit) => leverage - without.leverages[unit]);
  const bDiagonal = copies.map((_, unit) => squaredLength(residuals.z, unit, columns.length));
  const [aSums, bSums] = [powerSums(aDiagonal, copies), powerSums(bDiagonal, copies)];

  // The moments for normal residuals are exact. Heavier tails on both sides add to them, through the diagonals.
  const evenness =
    powerSums(
      without.leverages.map((leverage) => 1 - leverage),
      copies,
      false,
    ).second /
    (free * (free + 2));
  const aExcess = aSums.second + (q * q) / n - evenness * (2 * q + q * q);
  const bExcess = bSums.second + (b1 * b1) / n - evenness * (2 * b2 + b1 * b1);
  const excess = (aExcess * bExcess * n * (n + 1)) / ((n - 1) * (n - 2) * (n - 3));
  const normalVariance = (2 * (q - (q * q) / free) * (b2 - (b1 * b1) / free)) / ((free - 1) * (free + 2));
  const cubeOf = (first: number, second: number, third: number): number =>
    third - (3 * first * second) / free + (2 * first ** 3) / free ** 2;
  const third =
    (8 * free * cubeOf(q, q, q) * cubeOf(b1, b2, b3)) / ((free - 1) * (free - 2) * (free + 2) * (free + 4)) +
    (12 * excess * b2) / (b1 * free) +
    (aSums.third * bSums.third) / n;
  const variance = Math.max(normalVariance + excess, normalVariance / 10);

  const factor = varianceFactor(
    columns.map((column) =>
      varianceRatioOf(
        aDiagonal,
        full.residuals(column),
        (unit) => full.leverages[unit],
        copies,
        powerSums(column, copies),
      ),
    ),
  );
  return gammaP((statistic / factor - (q * b1) / free) / Math.sqrt(variance), third / variance ** 1.5);
}

function byPermutation(
  rows: Rows,
  units: Units,
  terms: Terms,
  excluded: Uint8Array,
  nulls: NullResiduals,
): Test | null {
  const { members, starts, copies } = units;
  const gram = gramOf(terms, copies);
  const [full, without] = [new LeastSquares(terms, copies, gram), new LeastSquares(terms, copies, gram, excluded)];
  const count = sumOf(copies);
  if (full.rank === without.rank || count < FEWEST_UNITS || count - without.rank < 3 || count - full.rank < 1)
    return null;
  const totalsOf = (values: Float64Array, part: number): Float64Array => {
    const totals = new Float64Array(units.count);
    for (let unit = 0; unit < units.count; unit++)
      for (let i = starts[unit]; i < starts[unit + 1]; i++)
        totals[unit] += (rows.weights[members[i]] * values[members[i] * rows.parts + part]) / copies[unit];
    return without.residuals(totals);
  };
  const sumOfSquares = (values: Float64Array): number => powerSums(values, copies, false).second;
  return joined(
    batchesOf(testedParts(rows, nulls)).map((parts) => {
      let statistic = 0;
      const columns = parts.flatMap((part) => {
        const totals = totalsOf(nulls.residuals, part);
        const size = sumOfSquares(totals);
        if (!(size > 0)) return [];
        statistic +=
          sumOfSquares(full.fitted(nulls.signal === nulls.residuals ? totals : totalsOf(nulls.signal, part))) / size;
        return [totals.map((total) => total / Math.sqrt(size))];
      });
      return { statistic, p: columns.length > 0 ? permutationP(statistic, full, without, copies, columns) : 1 };
    }),
  );
}

/** Each column has one score for each cluster. The statistic is the squared length of their sum, less the scores' own. */
function signChangeTest(columns: Float64Array[]): Test {
  const scores = rowsFrom(columns);
  const gram = gramOf(scores, new Float64Array(scores.length).fill(1));
  let [first, second, third] = tracesOf(gram);
  for (let unit = 0; unit < scores.length; unit++) {
    const own = squaredLength(scores.z, unit, columns.length);
    second -= own ** 2;
    third += 2 * own ** 3 - 3 * own * gram.quadraticForm(0, scores.z.subarray(unit * columns.length));
  }
  const statistic = columns.reduce((sum, column) => sum + sumOf(column) ** 2, 0);
  return {
    statistic,
    p: second > 1e-12 ? gammaP((statistic - first) / Math.sqrt(2 * second), (8 * third) / (2 * second) ** 1.5) : 1,
  };
}

function bySignChanges(rows: Rows, units: Units, excluded: Uint8Array, nulls: NullResiduals): Test | null {
  const tested = Array.from(indicesWhere(excluded.length, (term) => excluded[term] > 0));
  if (units.count < FEWEST_UNITS) return null;
  const gram = gramOf(rows, rows.weights);
  const [without, factor] = [new LeastSquares(rows, rows.weights, gram, excluded), gram.factor(COLLINEAR, excluded)];
  const sum = new UnitSum(rows.layout);
  const columns = testedParts(rows, nulls).flatMap((part) => {
    const residuals = without
      .residuals(columnOf(nulls.residuals, part, rows.parts))
      .map((value, row) => value * rows.weights[row]);
    const scores = tested.map(() => new Float64Array(units.count));
    for (let unit = 0; unit < units.count; unit++) {
      sum.set(rows, units, unit, residuals);
      const explained = gram.times(factor.solve(sum.vector.slice()));
      for (const [i, term] of tested.entries()) scores[i][unit] = sum.vector[term] - explained[term];
    }
    return scores.map((column) => {
      const size = Math.sqrt(dot(column, column)) || 1;
      return column.map((score) => score / size);
    });
  });
  if (units.count > BATCH || columns.length <= units.count) return joined(batchesOf(columns).map(signChangeTest));
  // Few clusters could not reach the small p that many batches ask for. The factor of their products has the same test.
  const products = new ArrowMatrix(Layout.dense(units.count));
  for (const column of columns) products.addOuter(0, column, 0, 1);
  const { entries } = products.factor(1e-12);
  return signChangeTest(
    Array.from({ length: units.count }, (_, i) => entries.subarray(i * units.count, (i + 1) * units.count)),
  );
}

/** `permutes` says whether the excluded terms are constant within each cluster. Null where too few units bear on them. */
export function testTerms(
  rows: Rows,
  units: Units,
  excluded: Uint8Array,
  nulls: NullResiduals,
  permutes: boolean,
): Test | null {
  const terms = permutes ? unitTerms(rows, units) : undefined;
  if (terms) return byPermutation(rows, units, terms, excluded, nulls);
  return permutes && units.count < excluded.filter(Boolean).length + 3
    ? null
    : bySignChanges(rows, units, excluded, nulls);
}
