import { gammaln } from 'jstat';
import type { Random } from '../../harness/random.js';
import { closed, type Triple, tripleOf } from '../ui/triangle.js';

/** Nearer to 1 than this, an alpha differs from it by rounding alone, which would decide between 0 and ∞ on an edge. */
const ROUNDING = 1e-9;

export class Dirichlet {
  readonly alpha: Triple;
  readonly logNormalizer: number;

  constructor(mean: Triple, concentration: number) {
    const scaled = tripleOf((part) => concentration * mean[part]);
    this.alpha = tripleOf((part) => (Math.abs(scaled[part] - 1) < ROUNDING ? 1 : scaled[part]));
    this.logNormalizer = this.alpha.reduce((sum, alpha) => sum + gammaln(alpha), -gammaln(concentration));
  }

  logDensity(x: ArrayLike<number>, start = 0): number {
    let sum = -this.logNormalizer;
    for (let part = 0; part < 3; part++) {
      if (this.alpha[part] !== 1) sum += (this.alpha[part] - 1) * Math.log(x[start + part]);
    }
    return sum;
  }

  draw(random: Random): Triple {
    return closed(tripleOf((part) => drawGamma(this.alpha[part], random)));
  }
}

/** Marsaglia and Tsang's method. */
function drawGamma(shape: number, random: Random): number {
  if (shape < 1) return drawGamma(shape + 1, random) * random.uniform() ** (1 / shape);
  const scale = shape - 1 / 3;
  for (;;) {
    const normal = random.normal();
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    const logChance = normal ** 2 / 2 + scale * (1 - cube + Math.log(cube));
    if (cube > 0 && Math.log(random.uniform()) < logChance) return scale * cube;
  }
}
