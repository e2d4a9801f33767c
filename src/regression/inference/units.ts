// The independent units of the data: rows or, if there are any, clusters.
import type { Layout } from '../arrow.js';
import type { Rows } from '../rows.js';
import { indicesWhere } from '../vectors.js';

export interface Units {
  count: number;
  /** The rows of unit i are `members[starts[i]]` up to before `members[starts[i + 1]]`. */
  members: Int32Array;
  starts: Int32Array;
  /** How many independent units each stands for. */
  copies: Float64Array;
  /** Each one's cluster or row. */
  ids: Int32Array;
}

/** The units that some rows, or all of them, fall into. */
export function unitsOf(
  { length, clusters, copies }: Rows,
  chosen: Int32Array = indicesWhere(length, () => true),
): Units {
  const members = clusters ? chosen.toSorted((a, b) => clusters[a] - clusters[b]) : chosen;
  const idAt = (i: number): number => (clusters ? clusters[members[i]] : members[i]);
  const starts = indicesWhere(members.length + 1, (i) => i === 0 || i === members.length || idAt(i) !== idAt(i - 1));
  const firsts = starts.subarray(0, -1);
  return {
    count: firsts.length,
    members,
    starts,
    copies: Float64Array.from(firsts, (i) => copies[members[i]]),
    ids: firsts.map(idAt),
  };
}

export function isConstantInUnits({ count, members, starts }: Units, values: ArrayLike<number>): boolean {
  for (let unit = 0; unit < count; unit++)
    for (let i = starts[unit] + 1; i < starts[unit + 1]; i++)
      if (values[members[i]] !== values[members[i - 1]]) return false;
  return true;
}

/** Σ factor × z over one unit's rows. It is sparse, as a unit meets few of the groups. */
export class UnitSum {
  /** Over all terms. */
  readonly vector: Float64Array;
  /** Those in which it may be other than 0. */
  readonly groups: number[] = [];
  private readonly layout: Layout;
  private readonly isMet: Uint8Array;

  constructor(layout: Layout) {
    this.layout = layout;
    this.vector = new Float64Array(layout.size);
    this.isMet = new Uint8Array(layout.groups + 1);
  }

  set({ groups, z }: Rows, { members, starts }: Units, unit: number, factors: Float64Array): void {
    const { layout, vector, isMet } = this;
    while (this.groups.length > 0) {
      const group = this.groups.pop() as number;
      isMet[group] = 0;
      for (let slot = 0; slot < layout.width; slot++) vector[layout.termAt(group, slot)] = 0;
    }
    for (let i = starts[unit]; i < starts[unit + 1]; i++) {
      const row = members[i];
      if (!isMet[groups[row]]) this.groups.push(groups[row]);
      isMet[groups[row]] = 1;
      layout.add(groups[row], z, row * layout.width, factors[row], vector);
    }
  }

  /** Writes it as a row of one group. */
  write(group: number, row: Float64Array): void {
    for (let slot = 0; slot < row.length; slot++) row[slot] = this.vector[this.layout.termAt(group, slot)];
  }

  squaredLength(): number {
    const { layout, vector } = this;
    let sum = 0;
    for (let term = layout.intercept; term < layout.size; term++) sum += vector[term] ** 2;
    for (const group of this.groups)
      for (let slot = 0; slot < layout.local; slot++) sum += vector[group * layout.local + slot] ** 2;
    return sum;
  }
}
