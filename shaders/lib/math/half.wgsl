// Conversions between the bits of f16 and f32. The built-ins promise nothing for infinities, NaNs and subnormals, and
// may round in either direction. An f16 is in the upper 16 bits of its word here, so that both formats share the sign bit.
#import math/float

const UPPER_HALF = 0xffff0000u;
const HALF_NAN: i32 = 0x7e000000;
// An f16's exponent and fraction, moved to the places of f32's.
const MOVED_INFINITY: i32 = 0x7c00 << 13u;
const MOVED_UNIT: i32 = 1 << 13u;
// The difference of the two formats' exponent biases.
const BIAS_CHANGE: i32 = 112 << 23u;

// Reads only the upper 16 bits.
fn widenHalf(half: u32) -> u32 {
  let moved = i32((half & 0x7fff0000u) >> 3u);
  let normal = moved + select(BIAS_CHANGE, 2 * BIAS_CHANGE, moved >= MOVED_INFINITY);
  let subnormal = bitcast<i32>(f32(moved) * 0x1p-37f);
  return u32(select(normal, subnormal, moved < SMALLEST_NORMAL_BITS)) | (half & SIGN_BIT);
}

// Rounds to the nearest f16, and ties to the even one.
fn roundToHalf(bits: u32) -> u32 {
  let magnitude = i32(bits & ~SIGN_BIT);
  let smallestNormal = BIAS_CHANGE + SMALLEST_NORMAL_BITS;
  let toNearest = MOVED_UNIT / 2 - i32((magnitude & MOVED_UNIT) == 0);
  let normal = min(magnitude - BIAS_CHANGE + toNearest, MOVED_INFINITY);
  // Beside 2¹⁰, a whole number lands in the places of an f16's fraction.
  let units = round(bitcast<f32>(min(magnitude, smallestNormal)) * 0x1p24f);
  let subnormal = bitcast<i32>(units + 0x1p10f) - bitcast<i32>(0x1p10f);
  let number = select(normal, subnormal, magnitude < smallestNormal) * 8;
  return (u32(select(number, HALF_NAN, magnitude > i32(INFINITY_BITS))) & UPPER_HALF) | (bits & SIGN_BIT);
}
