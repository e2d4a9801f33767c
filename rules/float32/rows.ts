// Rows that are hard for a quadrature rule, with their exact integrals.
import type { Random } from '../../harness/random.js';

/** Parts that share a gap below the top logit. */
interface Level {
  count: number;
  gap: number;
}

export interface Row {
  levels: Level[];
  saddle: number;
  /** The integrand's width there, 1 / √Σw², and its skew, Σw³ / (Σw²)^1.5. */
  width: number;
  skew: number;
  /** The integral of the integrand, and then of the integrand times w for each level. */
  exact: Float64Array;
  /** What an error in log Z is divided by, at the least. */
  logScale: number;
  /** Between −1 and 1: how far off the shader's search for the saddle stops, and how its rise is rounded. */
  luck: [number, number];
}

export function powerSum(levels: Level[], shift: number, power: number): number {
  return levels.reduce((sum, { count, gap }) => sum + count / (shift + gap) ** power, 0);
}

/** For each integral of `exact`: the real and imaginary parts of its integrand at x + jy, and of the derivative. */
export function integrandsAt({ levels, saddle }: Pick<Row, 'levels' | 'saddle'>, x: number, y: number): number[] {
  let logSize = x - saddle;
  let angle = y;
  let slopeRe = 1;
  let slopeIm = 0;
  for (const { count, gap } of levels) {
    const norm = (x + gap) ** 2 + y * y;
    logSize -= (count / 2) * Math.log(norm / (saddle + gap) ** 2);
    angle -= count * Math.atan2(y, x + gap);
    slopeRe -= (count * (x + gap)) / norm;
    slopeIm += (count * y) / norm;
  }
  const re = Math.exp(logSize) * Math.cos(angle);
  const im = Math.exp(logSize) * Math.sin(angle);
  const values = [re, im, re * slopeRe - im * slopeIm, re * slopeIm + im * slopeRe];
  for (const { gap } of levels) {
    const norm = (x + gap) ** 2 + y * y;
    const wRe = (x + gap) / norm;
    const wIm = -y / norm;
    const ownRe = re * wRe - im * wIm;
    const ownIm = re * wIm + im * wRe;
    values.push(
      ownRe,
      ownIm,
      ownRe * (slopeRe - wRe) - ownIm * (slopeIm - wIm),
      ownRe * (slopeIm - wIm) + ownIm * (slopeRe - wRe),
    );
  }
  return values;
}

/** By a midpoint rule so long that it is good to 1e-12. */
function integrate(row: Pick<Row, 'levels' | 'saddle' | 'width' | 'skew'>): Float64Array {
  const [rise, bend] = [0.5 * row.width, 0.012 * row.skew * row.width];
  const exact = new Float64Array(row.levels.length + 1);
  for (let t = 0.5; t < 60; t++) {
    const values = integrandsAt(row, row.saddle + 1.9 * row.width - bend * t * t, rise * t);
    for (let i = 0; i < exact.length; i++)
      exact[i] += (values[4 * i] * rise - values[4 * i + 1] * 2 * bend * t) / Math.PI;
  }
  return exact;
}

/** Up to four levels of at most so many parts. The lower ones often carry about as much of Σw² as the top one. */
function randomLevels(mostParts: number, random: Random): { levels: Level[]; saddle: number } {
  const upTo = (most: number): number => Math.min(most, Math.floor((most + 1) ** random.uniform()));
  let left = random.uniform() < 0.5 ? mostParts : upTo(mostParts);
  const groups = [{ count: random.uniform() < 0.6 ? 1 : upTo(left), weight: 1 }];
  left -= groups[0].count;
  for (let more = upTo(3); left > 0; more--) {
    const count = more === 1 ? left : upTo(left);
    const weight = random.uniform() < 0.3 ? random.uniform() : Math.exp(random.uniform(-4, 1.2)) / Math.sqrt(count);
    groups.push({ count, weight: Math.min(1, weight) });
    left -= count;
  }
  const saddle = groups.reduce((sum, { count, weight }) => sum + count * weight, 0);
  return { levels: groups.map(({ count, weight }) => ({ count, gap: saddle / weight - saddle })), saddle };
}

export function randomRow(mostParts: number, random: Random): Row {
  const { levels, saddle } = randomLevels(mostParts, random);
  const width = powerSum(levels, saddle, 2) ** -0.5;
  const shape = { levels, saddle, width, skew: powerSum(levels, saddle, 3) * width ** 3 };
  const exact = integrate(shape);
  const logZ = levels.reduce(
    (sum, { count, gap }) => sum - count * Math.log(saddle + gap),
    saddle + Math.log(exact[0]),
  );
  const oftenExtreme = (): number => Math.max(-1, Math.min(1, random.uniform(-1.3, 1.3)));
  return { ...shape, exact, logScale: Math.max(1, Math.abs(logZ) / 2), luck: [oftenExtreme(), oftenExtreme()] };
}
