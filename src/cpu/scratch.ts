/** Room for doubles. Engines allocate a plain array faster than a typed one, and index it with fewer checks. */
export function scratchOf(length: number): number[] {
  return new Array(length).fill(NaN).fill(0);
}
