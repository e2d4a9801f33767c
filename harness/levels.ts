// Rows whose parts lie on a few levels, which are the hardest for a quadrature rule.
import type { Random } from './random.js';

/** Parts that share a gap below the top logit. */
export interface Level {
  count: number;
  gap: number;
}

/** Up to four levels of at most so many parts. The lower ones often carry about as much of Σw² as the top one. */
export function randomLevels(mostParts: number, random: Random): { levels: Level[]; saddle: number } {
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

/** Such rows as logits. Half of them are blurred and shuffled, and the parts left over are absent or far below. */
export function levelledLogits(rows: number, parts: number, random: Random): Float32Array<ArrayBuffer> {
  const eta = new Float32Array(rows * parts);
  for (let start = 0; start < eta.length; start += parts) {
    const row = eta
      .subarray(start, start + parts)
      .fill(random.uniform() < 0.5 ? -Infinity : -(10 ** random.uniform(3, 29)));
    const blur = Math.max(0, random.uniform(-0.3, 0.3));
    let filled = 0;
    for (const { count, gap } of randomLevels(parts, random).levels) {
      for (let i = 0; i < count; i++) row[filled++] = -gap - blur * (1 + gap) * random.uniform();
    }
    for (let i = parts - 1; blur > 0 && i > 0; i--) {
      const other = Math.floor(random.uniform(0, i + 1));
      [row[i], row[other]] = [row[other], row[i]];
    }
  }
  return eta;
}
