// Symmetric matrices over a model's terms. Two levels of one factor share no row, so the matrices are arrow-shaped, and
// their work grows in step with that factor's levels.

/**
 * The order of a model's terms: `local` ones for each of `groups` levels, and then the `shared` ones. A row of data holds
 * `width` values, in slots: those of its own group, and then the shared ones.
 */
export class Layout {
  readonly groups: number;
  readonly local: number;
  readonly width: number;
  /** The number of terms. */
  readonly size: number;
  /** Added to a shared slot, it gives the term. */
  readonly offset: number;

  constructor(groups: number, local: number, shared: number) {
    this.groups = groups;
    this.local = local;
    this.width = local + shared;
    this.size = groups * local + shared;
    this.offset = this.size - this.width;
  }

  static dense(size: number): Layout {
    return new Layout(0, 0, size);
  }

  get intercept(): number {
    return this.groups * this.local;
  }

  termAt(group: number, slot: number): number {
    return slot + (slot < this.local ? group * this.local : this.offset);
  }

  slotOf(term: number): number {
    return term < this.intercept ? term % this.local : term - this.offset;
  }

  groupOf(term: number): number {
    return term < this.intercept ? Math.floor(term / this.local) : 0;
  }

  /** The product of the row at `z[at]` with the vector over all terms at `vector[from]`. */
  dot(group: number, z: Float64Array, at: number, vector: Float64Array, from = 0): number {
    const { local, width } = this;
    let sum = 0;
    for (let slot = 0, first = from + group * local; slot < local; slot++) sum += z[at + slot] * vector[first + slot];
    for (let slot = local, first = from + this.offset; slot < width; slot++) sum += z[at + slot] * vector[first + slot];
    return sum;
  }

  /** Adds a multiple of the row at `z[at]` to the vector over all terms at `vector[from]`. */
  add(group: number, z: Float64Array, at: number, factor: number, vector: Float64Array, from = 0): void {
    const { local, width } = this;
    for (let slot = 0, first = from + group * local; slot < local; slot++)
      vector[first + slot] += factor * z[at + slot];
    for (let slot = local, first = from + this.offset; slot < width; slot++)
      vector[first + slot] += factor * z[at + slot];
  }
}

/** A lower triangle. Each term's column has an entry for every slot, of which those before its own are 0. */
abstract class Triangle {
  readonly layout: Layout;
  readonly entries: Float64Array;

  constructor(layout: Layout, entries: Float64Array = new Float64Array(layout.size * layout.width)) {
    this.layout = layout;
    this.entries = entries;
  }

  diagonal(term: number): number {
    return this.entries[term * this.layout.width + this.layout.slotOf(term)];
  }
}

export class ArrowMatrix extends Triangle {
  /** Adds weight × z zᵀ, in the columns of the slots from `first` to before `end`. */
  addOuter(group: number, z: Float64Array, at: number, weight: number, first = 0, end = this.layout.width): void {
    const { entries, layout } = this;
    const { width } = layout;
    for (let slot = first; slot < end; slot++) {
      const own = weight * z[at + slot];
      if (own === 0) continue;
      for (let i = slot, column = layout.termAt(group, slot) * width; i < width; i++)
        entries[column + i] += own * z[at + i];
    }
  }

  addToDiagonal(term: number, value: number): void {
    this.entries[term * this.layout.width + this.layout.slotOf(term)] += value;
  }

  times(vector: Float64Array): Float64Array {
    const { entries, layout } = this;
    const product = new Float64Array(layout.size);
    for (let term = 0; term < layout.size; term++) {
      const [group, column] = [layout.groupOf(term), term * layout.width];
      layout.add(group, entries, column, vector[term], product);
      product[term] += layout.dot(group, entries, column, vector) - this.diagonal(term) * vector[term];
    }
    return product;
  }

  /** zᵀ M z for one row. */
  quadraticForm(group: number, z: Float64Array): number {
    const { entries, layout } = this;
    let sum = 0;
    for (let slot = 0; slot < layout.width; slot++) {
      const column = layout.termAt(group, slot) * layout.width;
      let cross = 0;
      for (let i = slot + 1; i < layout.width; i++) cross += entries[column + i] * z[i];
      sum += z[slot] * (entries[column + slot] * z[slot] + 2 * cross);
    }
    return sum;
  }

  /**
   * Its Cholesky factor. A term is dropped if the earlier ones leave no more than `tolerance` of its diagonal entry, or if
   * `excluded` marks it. Unlike a library's factor, this goes on past such a term, which collinearity and separation need.
   */
  factor(tolerance: number, excluded?: Uint8Array): ArrowFactor {
    const { layout } = this;
    const { width, size } = layout;
    const entries = this.entries.slice();
    for (let term = 0; term < size; term++) {
      const [group, slot, column] = [layout.groupOf(term), layout.slotOf(term), term * width];
      const left = entries[column + slot];
      const scale = left > tolerance * this.diagonal(term) && !excluded?.[term] ? 1 / Math.sqrt(left) : 0;
      for (let i = slot; i < width; i++) entries[column + i] *= scale;
      for (let later = slot + 1; later < width; later++) {
        const own = entries[column + later];
        if (own === 0) continue;
        for (let i = later, other = layout.termAt(group, later) * width; i < width; i++)
          entries[other + i] -= own * entries[column + i];
      }
    }
    return new ArrowFactor(layout, entries);
  }
}

/** L, where L Lᵀ is the matrix. Its methods work in place, and give 0 for dropped terms. */
export class ArrowFactor extends Triangle {
  static identity(layout: Layout, excluded?: Uint8Array): ArrowFactor {
    const matrix = new ArrowMatrix(layout);
    for (let term = 0; term < layout.size; term++) matrix.addToDiagonal(term, 1);
    return matrix.factor(0, excluded);
  }

  dropped(): number[] {
    const terms: number[] = [];
    for (let term = 0; term < this.layout.size; term++) if (this.diagonal(term) === 0) terms.push(term);
    return terms;
  }

  /** L⁻¹ z for one row, which keeps to the row's slots. It eliminates those before `end`. */
  whitenRow(group: number, z: Float64Array, at = 0, end = this.layout.width): void {
    const { entries, layout } = this;
    const { width } = layout;
    for (let slot = 0; slot < end; slot++) {
      const column = layout.termAt(group, slot) * width;
      const value = entries[column + slot] === 0 ? 0 : z[at + slot] / entries[column + slot];
      z[at + slot] = value;
      if (value !== 0) for (let i = slot + 1; i < width; i++) z[at + i] -= value * entries[column + i];
    }
  }

  /** L⁻¹ v. */
  forward(vector: Float64Array): Float64Array {
    const { entries, layout } = this;
    const { width, size } = layout;
    for (let term = 0; term < size; term++) {
      const [group, slot, column] = [layout.groupOf(term), layout.slotOf(term), term * width];
      const value = entries[column + slot] === 0 ? 0 : vector[term] / entries[column + slot];
      vector[term] = value;
      if (value !== 0)
        for (let i = slot + 1; i < width; i++) vector[layout.termAt(group, i)] -= value * entries[column + i];
    }
    return vector;
  }

  /** L⁻ᵀ v. With `keepsDropped`, the dropped terms keep their values. */
  backward(vector: Float64Array, keepsDropped = false): Float64Array {
    const { entries, layout } = this;
    const { width, size } = layout;
    for (let term = size - 1; term >= 0; term--) {
      const [group, slot, column] = [layout.groupOf(term), layout.slotOf(term), term * width];
      let value = vector[term];
      for (let i = slot + 1; i < width; i++) value -= entries[column + i] * vector[layout.termAt(group, i)];
      vector[term] = entries[column + slot] !== 0 ? value / entries[column + slot] : keepsDropped ? value : 0;
    }
    return vector;
  }

  solve(vector: Float64Array): Float64Array {
    return this.backward(this.forward(vector));
  }

  /** Lᵀ v, as a new vector. */
  transposedTimes(vector: Float64Array): Float64Array {
    const { entries, layout } = this;
    return vector.map((_, term) => layout.dot(layout.groupOf(term), entries, term * layout.width, vector));
  }

  /** A vector that the matrix takes to 0, with these values at dropped terms. */
  nullVector(terms: readonly number[], valueAt: (term: number) => number): Float64Array {
    const vector = new Float64Array(this.layout.size);
    for (const term of terms) vector[term] = valueAt(term);
    return this.backward(vector, true);
  }
}
