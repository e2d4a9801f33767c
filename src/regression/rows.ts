// The rows of a fit, and the passes over them that everything shares.
import { type ArrowFactor, ArrowMatrix } from './arrow.js';
import type { Terms } from './design/design.js';
import { takeRows } from './vectors.js';

export interface Rows extends Terms {
  parts: number;
  /** Closed shares. */
  x: Float64Array;
  /** Their mean over the fit's rows is 1. */
  weights: Float64Array;
  /** How many independent rows each stands for: its frequency weight, times its `inflation`. */
  copies: Float64Array;
  /** In a sample, 1 over the chance that the row had to be in it. */
  inflation: Float64Array;
  clusters: Int32Array | undefined;
  /** Each row's place among the fit's rows. */
  places: Int32Array;
}

/** Some of the rows, with their weights raised by these factors. */
export function subsetOf(rows: Rows, chosen: Int32Array, factors: Float64Array): Rows {
  const raised = (values: Float64Array): Float64Array => factors.map((factor, i) => factor * values[chosen[i]]);
  const picked = (values: Int32Array): Int32Array => chosen.map((row) => values[row]);
  return {
    ...rows,
    length: chosen.length,
    groups: picked(rows.groups),
    z: takeRows(rows.z, chosen, rows.layout.width),
    x: takeRows(rows.x, chosen, rows.parts),
    weights: raised(rows.weights),
    copies: raised(rows.copies),
    inflation: raised(rows.inflation),
    clusters: rows.clusters && picked(rows.clusters),
    places: picked(rows.places),
  };
}

/** A view of a run of rows. */
export function sliceOf({ layout, length, groups, z }: Terms, first: number, count: number): Terms {
  const end = Math.min(length, first + count);
  return {
    layout,
    length: end - first,
    groups: groups.subarray(first, end),
    z: z.subarray(first * layout.width, end * layout.width),
  };
}

/** Σ weight × z zᵀ. */
export function gramOf({ layout, length, groups, z }: Terms, weights: Float64Array): ArrowMatrix {
  const gram = new ArrowMatrix(layout);
  for (let row = 0; row < length; row++) gram.addOuter(groups[row], z, row * layout.width, weights[row]);
  return gram;
}

export function whitened<Some extends Terms>(terms: Some, factor: ArrowFactor): Some {
  const z = terms.z.slice();
  for (let row = 0; row < terms.length; row++) factor.whitenRow(terms.groups[row], z, row * terms.layout.width);
  return { ...terms, z };
}

// The next two functions take most of a large fit's time. They work on four rows of one group at once, which share their loads.

function startsFour({ length, groups }: Terms, row: number): boolean {
  return (
    row + 3 < length &&
    groups[row] === groups[row + 1] &&
    groups[row] === groups[row + 2] &&
    groups[row] === groups[row + 3]
  );
}

/** The terms times coefficients, which go by part and then by term: one value for each row and part. */
export function times(terms: Terms, coefficients: Float64Array): Float64Array {
  const { layout, length, groups, z } = terms;
  const { size, width, local, offset } = layout;
  const parts = coefficients.length / size;
  const products = new Float64Array(length * parts);
  for (let row = 0; row < length; row++) {
    if (!startsFour(terms, row)) {
      for (let part = 0; part < parts; part++)
        products[row * parts + part] = layout.dot(groups[row], z, row * width, coefficients, part * size);
      continue;
    }
    const own = groups[row] * local;
    for (let part = 0, at = row * parts; part < parts; part++, at++) {
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let slot = 0, from = row * width; slot < width; slot++, from++) {
        const coefficient = coefficients[part * size + slot + (slot < local ? own : offset)];
        first += coefficient * z[from];
        second += coefficient * z[from + width];
        third += coefficient * z[from + 2 * width];
        fourth += coefficient * z[from + 3 * width];
      }
      products[at] = first;
      products[at + parts] = second;
      products[at + 2 * parts] = third;
      products[at + 3 * parts] = fourth;
    }
    row += 3;
  }
  return products;
}

/** Adds Σ value × z to `sums`, which go by part and then by term. There is a value for each row and part. */
export function addTransposed(terms: Terms, values: Float64Array, sums: Float64Array): Float64Array {
  const { layout, length, groups, z } = terms;
  const { size, width, local, offset } = layout;
  const parts = sums.length / size;
  for (let row = 0; row < length; row++) {
    if (!startsFour(terms, row)) {
      for (let part = 0; part < parts; part++)
        layout.add(groups[row], z, row * width, values[row * parts + part], sums, part * size);
      continue;
    }
    const own = groups[row] * local;
    for (let slot = 0, from = row * width; slot < width; slot++, from++) {
      const first = z[from];
      const second = z[from + width];
      const third = z[from + 2 * width];
      const fourth = z[from + 3 * width];
      for (let at = row * parts, term = slot + (slot < local ? own : offset); term < sums.length; at++, term += size)
        sums[term] +=
          first * values[at] +
          second * values[at + parts] +
          third * values[at + 2 * parts] +
          fourth * values[at + 3 * parts];
    }
    row += 3;
  }
  return sums;
}

/** Each part's weighted mean share. */
export function meanShares({
  parts,
  length,
  x,
  weights,
}: Pick<Rows, 'parts' | 'length' | 'x' | 'weights'>): Float64Array {
  const sums = new Float64Array(parts);
  let total = 0;
  for (let row = 0, at = 0; row < length; row++) {
    total += weights[row];
    for (let part = 0; part < parts; part++) sums[part] += weights[row] * x[at++];
  }
  return sums.map((sum) => sum / total);
}
