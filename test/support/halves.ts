// f16 by a table of all its values, which shares no code with the library's conversions.
const VALUES = Array.from({ length: 0x7c01 }, (_, bits) =>
  bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25),
);

export function fromHalf(bits) {
  const magnitude = bits & 0x7fff;
  return (bits >> 15 ? -1 : 1) * (magnitude < 0x7c00 ? VALUES[magnitude] : magnitude === 0x7c00 ? Infinity : NaN);
}

/** The nearest, and of two the even one. */
export function toHalf(value) {
  if (Number.isNaN(value)) return 0x7e00;
  let below = 0;
  for (let step = 0x4000; step > 0; step >>= 1) if (VALUES[below + step] <= Math.abs(value)) below += step;
  const past = 2 * Math.abs(value) - VALUES[below] - VALUES[below + 1];
  return (
    (below + Number(past > 0 || (past === 0 && below % 2 === 1))) | (value < 0 || Object.is(value, -0) ? 0x8000 : 0)
  );
}

export const roundedToHalf = (value) => fromHalf(toHalf(value));
