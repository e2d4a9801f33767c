// Parameters given as weights. eta.wgsl has the same functions for logits.
#import math/float

const ABSENT_BITS = 0u;

fn isAbsent(bits: vec4u) -> vec4<bool> {
  return (bits & vec4u(~SIGN_BIT)) == vec4u(0u);
}

fn statusOfExtremes(highest: u32, lowest: u32) -> u32 {
  return select(STATUS_valid, STATUS_badParameter, max(highest, lowest) >= INFINITY_BITS);
}

fn topLogit(highest: u32) -> f32 {
  let top = splitBits(vec4u(highest));
  return logScaled(top.mantissa.x, top.exponent.x);
}

// Exponents and mantissas are subtracted apart, so the scale of the weights costs no precision.
fn gapsBelow(highest: u32, bits: vec4u) -> vec4f {
  let top = splitBits(vec4u(highest));
  let own = splitBits(bits);
  return vec4f(top.exponent.x - own.exponent) * LN_2 + (logOfMantissa(top.mantissa).x - logOfMantissa(own.mantissa));
}

const GAP_NOISE = 0.3;

// Near weights subtract exactly, so their ratio keeps all of its digits.
fn logitChange(before: vec4u, after: vec4u) -> vec4f {
  let old = splitBits(before);
  let own = splitBits(after);
  let octaves = own.exponent - old.exponent;
  let aligned = ldexp(own.mantissa, clamp(octaves, vec4i(-2), vec4i(2)));
  let z = (aligned - old.mantissa) / (aligned + old.mantissa);
  let far = vec4f(octaves) * LN_2 + (logOfMantissa(own.mantissa) - logOfMantissa(old.mantissa));
  return select(far, twiceAtanh(z), abs(z) < vec4f(0.17));
}

fn gradientBits(byLogit: vec4f, bits: vec4u) -> vec4u {
  let own = splitBits(bits);
  return scaleToBits(byLogit / own.mantissa, -own.exponent);
}
