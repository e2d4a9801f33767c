import type { Random } from './random.js';
import { shuffledLevels } from './vectors.js';

/** A row in which `counts[i]` parts lie `gaps[i]` below the top one. The first level is the top's. */
export interface Levels {
  gaps: number[];
  counts: number[];
}

/** Rows of up to three levels, most of them near the hardest: one part on top and the rest about K + c √K below it. */
export function hardLevels(parts: number, random: Random): Levels {
  const logUniform = (low: number, high: number): number => low * (high / low) ** random.uniform();
  const top = random.uniform() < 0.6 ? 1 : Math.round(logUniform(1, parts));
  const middle = top === parts || random.uniform() < 0.5 ? 0 : Math.floor(logUniform(1, parts - top + 1));
  const middleGap = random.uniform() < 0.1 ? logUniform(1e-12, 0.1) : logUniform(0.1, 4 * parts + 60);
  const kind = random.uniform();
  const gap =
    kind < 0.5
      ? Math.abs(parts + random.uniform(-3, 14) * Math.sqrt(parts))
      : kind < 0.9
        ? parts * logUniform(0.01, 40)
        : logUniform(10, kind < 0.95 ? 1e5 : 1e30);
  const counts = [top, middle, parts - top - middle];
  return { gaps: [0, middleGap, gap].filter((_, i) => counts[i] > 0), counts: counts.filter((count) => count > 0) };
}

/** Such rows as logits. Half are blurred, and half have fewer parts, with the others absent or far below. */
export function hardLogits(rows: number, parts: number, random: Random): Float32Array<ArrayBuffer> {
  const eta = new Float32Array(rows * parts);
  for (let start = 0; start < eta.length; start += parts) {
    const near = random.uniform() < 0.5 ? parts : Math.floor((parts + 1) ** random.uniform());
    const { gaps, counts } = hardLevels(near, random);
    const levels = [...gaps, random.uniform() < 0.5 ? Infinity : 10 ** random.uniform(3, 29)];
    const blur = Math.max(0, random.uniform(-0.3, 0.3));
    const logitOf = (level: number): number => -levels[level] * (1 - blur * random.uniform()) - blur * random.uniform();
    eta.set(shuffledLevels([...counts, parts - near], random).map(logitOf), start);
  }
  return eta;
}
