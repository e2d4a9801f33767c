// Parameters given as logits. lambda.wgsl has the same functions for weights.
#import math/float

const ABSENT_BITS = NEGATIVE_INFINITY_BITS;

fn isAbsent(bits: vec4u) -> vec4<bool> {
  return bits == vec4u(ABSENT_BITS);
}

fn statusOfExtremes(highest: u32, lowest: u32) -> u32 {
  if (max(highest & ~SIGN_BIT, lowest & ~SIGN_BIT) >= INFINITY_BITS) {
    return STATUS_badParameter;
  }
  // Halved, so that the difference cannot overflow.
  let tooWide = 0.5 * bitcast<f32>(highest) - 0.5 * bitcast<f32>(lowest) > 0.5 * MAX_SPREAD;
  return select(STATUS_valid, STATUS_spread, tooWide);
}

fn topLogit(highest: u32) -> f32 {
  return bitcast<f32>(highest);
}

fn gapsBelow(highest: u32, bits: vec4u) -> vec4f {
  return bitcast<f32>(highest) - bitcast<vec4f>(bits);
}

// A gap's error is that of rounding its size and this together.
const GAP_NOISE = 0.0;

fn logitChange(before: vec4u, after: vec4u) -> vec4f {
  return bitcast<vec4f>(after) - bitcast<vec4f>(before);
}

fn gradientBits(byLogit: vec4f, bits: vec4u) -> vec4u {
  return bitcast<vec4u>(byLogit);
}
