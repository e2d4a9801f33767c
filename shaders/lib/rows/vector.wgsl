// A row of real numbers that goes with the parameters.
// Needs from its importer: vectorBitsQuad(quad).
#import rows/lanes

struct Vector {
  status: u32,
  largestMagnitude: f32,
}

fn vectorQuad(quad: u32) -> vec4f {
  return bitcast<vec4f>(vectorBitsQuad(quad));
}

fn readVector() -> Vector {
  var largest = vec4i();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    largest = max(largest, bitcast<vec4i>(vectorBitsQuad(quad) & vec4u(~SIGN_BIT)));
  }
  let bits = maxOverLanes(vec2i(maxOfFour(largest))).x;
  // The host has checked what it narrowed, and its sums may be larger than their terms.
  let limit = f32(MAX_SPREAD) * select(1.0, 4.0, NARROWED);
  return Vector(select(STATUS_valid, STATUS_badVector, bits > bitcast<i32>(limit)), bitcast<f32>(bits));
}
