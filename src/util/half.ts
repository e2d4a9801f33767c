// IEEE half precision on the host, for platforms that have no Float16Array.

const FRACTION_STEPS = 1024;
const LEAST_EXPONENT = -14;
const SPECIAL = 31;

/** For a number within the range of f16, an infinity or NaN. Rounds to the nearest. */
export function halfBitsOf(value: number): number {
  const [sign, magnitude] = [value < 0 ? 0x8000 : 0, Math.abs(value)];
  if (!Number.isFinite(value)) return sign | (SPECIAL * FRACTION_STEPS + Number(Number.isNaN(value)));
  const exponent = Math.max(LEAST_EXPONENT, 31 - Math.clz32(magnitude * 2 ** 15) - 15);
  return (
    sign | ((exponent - LEAST_EXPONENT) * FRACTION_STEPS + Math.round((magnitude * FRACTION_STEPS) / 2 ** exponent))
  );
}

export function halfFromBits(bits: number): number {
  const [sign, biased, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & SPECIAL, bits % FRACTION_STEPS];
  if (biased === SPECIAL) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (Math.min(biased, 1) + fraction / FRACTION_STEPS) * 2 ** (Math.max(biased, 1) - 1 + LEAST_EXPONENT);
}
