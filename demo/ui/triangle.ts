/** One number for each of three parts, whose corners are the top, the bottom left and the bottom right. */
export type Triple = [number, number, number];

/** From the top left of the triangle's bounding box, as fractions of its width and height. */
export interface Point {
  across: number;
  down: number;
}

export const HEIGHT_OVER_WIDTH = Math.sqrt(3) / 2;

export function tripleOf(entry: (part: number) => number): Triple {
  return [entry(0), entry(1), entry(2)];
}

export function closed(amounts: Triple): Triple {
  const sum = amounts[0] + amounts[1] + amounts[2];
  return tripleOf((part) => amounts[part] / sum);
}

export function pointOf([top, , right]: Triple): Point {
  return { across: right + top / 2, down: 1 - top };
}

/** A point outside the triangle, or nearer to an edge than `least`, is brought inside. */
export function sharesAt({ across, down }: Point, least: number): Triple {
  const shares = [1 - down, down / 2 - (across - 0.5), down / 2 + (across - 0.5)];
  const excess = closed(tripleOf((part) => Math.max(0, shares[part] - least)));
  return tripleOf((part) => least + (1 - 3 * least) * excess[part]);
}

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/**
 * The shares after a step, which never goes against its direction. A step up slides along a sloping edge, and any other
 * stops at the edge. A share that is already below `least` is left there.
 */
export function stepped(shares: Triple, { across, down }: Point, least: number): Triple {
  const floors = tripleOf((part) => clamp(shares[part], Number.MIN_VALUE, least));
  const top = clamp(shares[0] - down, floors[0], 1 - floors[1] - floors[2]);
  const right = clamp(shares[2] + across + (shares[0] - top) / 2, floors[2], 1 - top - floors[1]);
  return [top, Math.max(1 - top - right, floors[1]), right];
}

/** On the line from the middle of the edge where a part is 0 to that part's corner. */
export function towardsCorner(part: number, share: number): Triple {
  return tripleOf((other) => (other === part ? share : (1 - share) / 2));
}
