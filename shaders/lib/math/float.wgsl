// WGSL may assume that NaN and infinity never occur and may flush subnormals, so values are loaded,
// classified and stored as bits.

const SIGN_BIT = 0x80000000u;
const INFINITY_BITS = 0x7f800000u;
const NEGATIVE_INFINITY_BITS = 0xff800000u;
const NAN_BITS = 0x7fc00000u;
const SMALLEST_NORMAL_BITS: i32 = 0x800000;
const SQRT_HALF_BITS: i32 = 0x3f3504f3;
const LN_2 = 0.6931471805599453;

// mantissa × 2^exponent, with the mantissa in [√½, √2).
struct Split {
  mantissa: vec4f,
  exponent: vec4i,
}

fn splitNormal(positive: vec4f) -> Split {
  let bits = bitcast<vec4i>(positive);
  let octaves = (bits - SQRT_HALF_BITS) & vec4i(-SMALLEST_NORMAL_BITS);
  return Split(bitcast<vec4f>(bits - octaves), octaves >> vec4u(23u));
}

fn splitBits(bits: vec4u) -> Split {
  // A subnormal's bits are its value in units of 2^-149.
  let subnormal = vec4i(bits) < vec4i(SMALLEST_NORMAL_BITS);
  let split = splitNormal(select(bitcast<vec4f>(bits), vec4f(bitcast<vec4i>(bits)), subnormal));
  return Split(split.mantissa, split.exponent - select(vec4i(0), vec4i(149), subnormal));
}

// The bits of value × 2^exponent: infinite above the range of f32, zero below its normal numbers.
fn scaleToBits(value: vec4f, exponent: vec4i) -> vec4u {
  let bits = bitcast<vec4u>(value);
  let magnitude = bits & vec4u(~SIGN_BIT);
  let biased = bitcast<vec4i>(magnitude >> vec4u(23u)) + exponent;
  let scaled = magnitude + bitcast<vec4u>(exponent << vec4u(23u));
  let saturated = select(scaled, vec4u(INFINITY_BITS), biased > vec4i(254));
  let vanishes = (biased < vec4i(1)) | (vec4i(magnitude) < vec4i(SMALLEST_NORMAL_BITS));
  return select(saturated | (bits & vec4u(SIGN_BIT)), vec4u(0u), vanishes);
}

// 2 atanh(z) / z, for |z| up to 0.2.
fn atanhRatio(z: vec4f) -> vec4f {
  let y = z * z;
  return 2.0 + y * (2.0 / 3.0 + y * (2.0 / 5.0 + y * (2.0 / 7.0 + y * (2.0 / 9.0))));
}

fn twiceAtanh(z: vec4f) -> vec4f {
  return z * atanhRatio(z);
}

// The built-in log may be off by 5e-7 here, a quarter of the whole error budget.
fn logOfMantissa(mantissa: vec4f) -> vec4f {
  return twiceAtanh((mantissa - 1.0) / (mantissa + 1.0));
}

// log(positive × 2^exponent)
fn logScaled(positive: f32, exponent: i32) -> f32 {
  let split = splitNormal(vec4f(positive));
  return f32(split.exponent.x + exponent) * LN_2 + logOfMantissa(split.mantissa).x;
}

// log(a / b × 2^exponent), for positive a and b. Dividing first would add the division's error to a logarithm near 0.
fn logOfRatio(a: f32, b: f32, exponent: i32) -> f32 {
  // A float's bits are close to its logarithm, so this brings a within a factor of 1.5 of b.
  let octaves = (bitcast<i32>(a) - bitcast<i32>(b) + (SMALLEST_NORMAL_BITS >> 1u)) & -SMALLEST_NORMAL_BITS;
  let aligned = bitcast<f32>(bitcast<i32>(a) - octaves);
  return f32((octaves >> 23u) + exponent) * LN_2 + twiceAtanh(vec4f((aligned - b) / (aligned + b))).x;
}

fn sumOfFour(values: vec4f) -> f32 {
  return (values.x + values.y) + (values.z + values.w);
}

// For a positive limit. It compares bits, as the built-in min is slow where it has to look out for NaNs.
fn atMost(values: vec4f, most: f32) -> vec4f {
  return bitcast<vec4f>(min(bitcast<vec4i>(values), vec4i(bitcast<i32>(most))));
}

// Changes no finite value. A driver may regroup arithmetic, and cannot see through this.
fn fenced(values: vec4f) -> vec4f {
  return atMost(values, 3.4028234e38);
}

// A division may be 2.5 units in the last place off, even that of 1 by 1. One step of Newton's method mends it.
fn refinedReciprocal(value: f32) -> f32 {
  let rough = fenced(vec4f(1.0 / value)).x;
  return rough + rough * fenced(vec4f(1.0 - value * rough)).x;
}

fn maxOfFour(values: vec4i) -> i32 {
  return max(max(values.x, values.y), max(values.z, values.w));
}

// Maps the bits of floats to integers in the same order, NaNs outermost, and back again.
fn orderKeys(bits: vec4i) -> vec4i {
  return select(bits, bits ^ vec4i(0x7fffffff), bits < vec4i());
}
