// Conversions between the bits of f16 and f32. The built-ins promise nothing for infinities, NaNs and subnormals, and
// may round in either direction.
#import math/float

const HALF_INFINITY = 0x7c00u;
const HALF_NAN = 0x7e00u;
const HALF_SMALLEST_NORMAL = 0x400u;
// The difference of the two formats' exponent biases, in the place of f32's exponent.
const BIAS_CHANGE = 112u << 23u;

// Reads the low 16 bits.
fn widenHalf(half: u32) -> u32 {
  let magnitude = half & 0x7fffu;
  let normal = (magnitude << 13u) + select(BIAS_CHANGE, 2u * BIAS_CHANGE, magnitude >= HALF_INFINITY);
  let subnormal = bitcast<u32>(f32(magnitude) * 0x1p-24f);
  return select(normal, subnormal, magnitude < HALF_SMALLEST_NORMAL) | ((half & 0x8000u) << 16u);
}

// Rounds to the nearest f16, and ties to the even one.
fn roundToHalf(bits: u32) -> u32 {
  let magnitude = bits & ~SIGN_BIT;
  let smallestNormal = BIAS_CHANGE + (HALF_SMALLEST_NORMAL << 13u);
  let normal = min((magnitude - BIAS_CHANGE + 0xfffu + ((magnitude >> 13u) & 1u)) >> 13u, HALF_INFINITY);
  let subnormal = u32(round(bitcast<f32>(min(magnitude, smallestNormal)) * 0x1p24f));
  let number = select(normal, subnormal, magnitude < smallestNormal);
  return select(number, HALF_NAN, magnitude > INFINITY_BITS) | ((bits >> 16u) & 0x8000u);
}
