/** Zeros. Engines allocate a plain array faster than a typed one, and index it with fewer checks. */
export function scratchOf(length: number): number[] {
  // Unlike 0, −0 is no small integer, so the array holds doubles from the start.
  return new Array(length).fill(-0);
}
