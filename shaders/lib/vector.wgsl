// A row of real numbers that goes with the parameters.
#import lanes

@group(0) @binding(9) var<storage, read> vector: array<u32>;

var<private> vectorStart: u32;
var<private> vectorSize: f32;

fn vectorBitsQuad(quad: u32) -> vec4u {
  let at = vectorStart + clampedPartsOf(quad);
  return vec4u(vector[at.x], vector[at.y], vector[at.z], vector[at.w]);
}

fn vectorQuad(quad: u32) -> vec4f {
  return bitcast<vec4f>(vectorBitsQuad(quad));
}

// Returns the row's status.
fn readVector(start: u32) -> u32 {
  vectorStart = start;
  var largest = vec4i();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    largest = max(largest, bitcast<vec4i>(vectorBitsQuad(quad) & vec4u(~SIGN_BIT)));
  }
  let bits = maxOverLanes(vec2i(maxOfFour(largest))).x;
  vectorSize = bitcast<f32>(bits);
  return select(STATUS_valid, STATUS_badVector, bits > bitcast<i32>(f32(MAX_VECTOR)));
}
