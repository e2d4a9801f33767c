// The rows of a fit, and the passes over them that everything shares.
import { type ArrowFactor, ArrowMatrix, Layout } from './arrow.js';
import type { Terms } from './design/design.js';
import { squaredLength, takeRows } from './vectors.js';

/** So many rows stay in the processor's cache between two passes. */
export const CACHED_ROWS = 1024;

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

/** Rows with every term, one after another. */
export function denseTerms(z: Float64Array, width: number): Terms {
  return { layout: Layout.dense(width), length: z.length / width, groups: new Int32Array(z.length / width), z };
}

// The functions below take most of a large fit's time. They work on four rows at once, which share the loads of the shared terms.

/** The rows from this one on are too few to be taken four at once. */
const tailOf = (length: number): number => length - (length % 4);

/** Σ weight × z zᵀ, added to `gram` if it is given. */
export function gramOf(terms: Terms, weights: Float64Array, gram = new ArrowMatrix(terms.layout)): ArrowMatrix {
  const { layout, length, groups, z } = terms;
  const [{ width, local, offset }, { entries }, tail] = [layout, gram, tailOf(length)];
  for (let row = local > 0 ? 0 : tail; row < length; row++)
    gram.addOuter(groups[row], z, row * width, weights[row], 0, row < tail ? local : width);
  for (let row = 0; row < tail; row += 4) {
    for (let slot = local, from = row * width + local, end = (row + 1) * width; slot < width; slot++, from++) {
      const first = weights[row] * z[from];
      const second = weights[row + 1] * z[from + width];
      const third = weights[row + 2] * z[from + 2 * width];
      const fourth = weights[row + 3] * z[from + 3 * width];
      if (first === 0 && second === 0 && third === 0 && fourth === 0) continue;
      for (let at = from, to = (slot + offset) * width + slot; at < end; at++, to++)
        entries[to] += first * z[at] + second * z[at + width] + third * z[at + 2 * width] + fourth * z[at + 3 * width];
    }
  }
  return gram;
}

/** The same rows with terms L⁻¹ z. */
export function whitened<Some extends Terms>(
  terms: Some,
  factor: ArrowFactor,
  into: Float64Array = new Float64Array(terms.z.length),
): Some {
  const { layout, length, groups } = terms;
  const [{ width, local, offset }, { entries }, tail] = [layout, factor, tailOf(length)];
  const z = into.subarray(0, terms.z.length);
  z.set(terms.z);
  for (let row = local > 0 ? 0 : tail; row < length; row++)
    factor.whitenRow(groups[row], z, row * width, row < tail ? local : width);
  for (let row = 0; row < tail; row += 4) {
    for (let slot = local, from = row * width + local, end = (row + 1) * width; slot < width; slot++, from++) {
      const diagonal = (slot + offset) * width + slot;
      const scale = entries[diagonal] === 0 ? 0 : 1 / entries[diagonal];
      const first = scale * z[from];
      const second = scale * z[from + width];
      const third = scale * z[from + 2 * width];
      const fourth = scale * z[from + 3 * width];
      z[from] = first;
      z[from + width] = second;
      z[from + 2 * width] = third;
      z[from + 3 * width] = fourth;
      for (let at = from + 1, below = diagonal + 1; at < end; at++, below++) {
        const entry = entries[below];
        z[at] -= entry * first;
        z[at + width] -= entry * second;
        z[at + 2 * width] -= entry * third;
        z[at + 3 * width] -= entry * fourth;
      }
    }
  }
  return { ...terms, z };
}

/** zᵀ (L Lᵀ)⁻¹ z for each row. */
export function squaredDistances(terms: Terms, factor: ArrowFactor): Float64Array {
  const [{ width }, squares] = [terms.layout, new Float64Array(terms.length)];
  const scratch = new Float64Array(Math.min(terms.length, CACHED_ROWS) * width);
  for (let first = 0; first < terms.length; first += CACHED_ROWS) {
    const { z, length } = whitened(sliceOf(terms, first, CACHED_ROWS), factor, scratch);
    for (let row = 0; row < length; row++) squares[first + row] = squaredLength(z, row, width);
  }
  return squares;
}

/** The terms times coefficients, which go by part and then by term: one value for each row and part. */
export function times(terms: Terms, coefficients: Float64Array, into?: Float64Array): Float64Array {
  const { layout, length, groups, z } = terms;
  const { size, width, local, offset } = layout;
  const parts = coefficients.length / size;
  const products = into?.subarray(0, length * parts) ?? new Float64Array(length * parts);
  const tail = tailOf(length);
  for (let row = tail; row < length; row++)
    for (let part = 0; part < parts; part++)
      products[row * parts + part] = layout.dot(groups[row], z, row * width, coefficients, part * size);
  for (let row = 0; row < tail; row += 4) {
    const own0 = groups[row] * local;
    const own1 = groups[row + 1] * local;
    const own2 = groups[row + 2] * local;
    const own3 = groups[row + 3] * local;
    // Two parts at a time. An odd last one is worked out twice.
    for (let part = 0, at = row * parts; part < parts; part += 2, at += 2) {
      const next = part + 1 < parts ? 1 : 0;
      let a0 = 0;
      let a1 = 0;
      let a2 = 0;
      let a3 = 0;
      let b0 = 0;
      let b1 = 0;
      let b2 = 0;
      let b3 = 0;
      for (let slot = 0, from = row * width; slot < local; slot++, from++) {
        const a = part * size + slot;
        const b = a + next * size;
        a0 += coefficients[a + own0] * z[from];
        b0 += coefficients[b + own0] * z[from];
        a1 += coefficients[a + own1] * z[from + width];
        b1 += coefficients[b + own1] * z[from + width];
        a2 += coefficients[a + own2] * z[from + 2 * width];
        b2 += coefficients[b + own2] * z[from + 2 * width];
        a3 += coefficients[a + own3] * z[from + 3 * width];
        b3 += coefficients[b + own3] * z[from + 3 * width];
      }
      for (let slot = local, from = row * width + local; slot < width; slot++, from++) {
        const term = part * size + slot + offset;
        const a = coefficients[term];
        const b = coefficients[term + next * size];
        a0 += a * z[from];
        b0 += b * z[from];
        a1 += a * z[from + width];
        b1 += b * z[from + width];
        a2 += a * z[from + 2 * width];
        b2 += b * z[from + 2 * width];
        a3 += a * z[from + 3 * width];
        b3 += b * z[from + 3 * width];
      }
      products[at] = a0;
      products[at + parts] = a1;
      products[at + 2 * parts] = a2;
      products[at + 3 * parts] = a3;
      products[at + next] = b0;
      products[at + next + parts] = b1;
      products[at + next + 2 * parts] = b2;
      products[at + next + 3 * parts] = b3;
    }
  }
  return products;
}

/** Adds Σ value × z to `sums`, which go by part and then by term. There is a value for each row and part. */
export function addTransposed(terms: Terms, values: Float64Array, sums: Float64Array): Float64Array {
  const { layout, length, groups, z } = terms;
  const { size, width, local, offset } = layout;
  const parts = sums.length / size;
  const tail = tailOf(length);
  for (let row = local > 0 ? 0 : tail; row < length; row++) {
    for (let slot = 0, end = row < tail ? local : width; slot < end; slot++) {
      const value = z[row * width + slot];
      for (let part = 0, to = layout.termAt(groups[row], slot); part < parts; part++, to += size)
        sums[to] += value * values[row * parts + part];
    }
  }
  for (let row = 0; row < tail; row += 4) {
    // Two parts at a time. An odd last one has a partner of zeros.
    for (let part = 0, at = row * parts; part < parts; part += 2, at += 2) {
      const next = part + 1 < parts ? 1 : 0;
      const a0 = values[at];
      const a1 = values[at + parts];
      const a2 = values[at + 2 * parts];
      const a3 = values[at + 3 * parts];
      const b0 = next * values[at + next];
      const b1 = next * values[at + next + parts];
      const b2 = next * values[at + next + 2 * parts];
      const b3 = next * values[at + next + 3 * parts];
      for (let slot = local, from = row * width + local; slot < width; slot++, from++) {
        const term = part * size + slot + offset;
        const z0 = z[from];
        const z1 = z[from + width];
        const z2 = z[from + 2 * width];
        const z3 = z[from + 3 * width];
        sums[term] += a0 * z0 + a1 * z1 + a2 * z2 + a3 * z3;
        sums[term + next * size] += b0 * z0 + b1 * z1 + b2 * z2 + b3 * z3;
      }
    }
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
