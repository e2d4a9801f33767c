/** Ranks are compared number by number, and the first of equals wins. */
export function bestOf<Ranked extends { rank: number[] }>(candidates: Ranked[]): Ranked | undefined {
  return candidates.toSorted((a, b) => b.rank.map((value, i) => value - a.rank[i]).find(Boolean) ?? 0)[0];
}
