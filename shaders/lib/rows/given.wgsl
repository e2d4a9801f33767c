// A row that an application's shader passes as an array. Supplies parameterQuad(quad) and gapQuad(quad).
#import rows/status
#import rows/parameters

alias Row = array<f32, PARTS>;

var<private> givenParameters: Row;
var<private> rowGaps: array<vec4f, ROW_QUADS>;

fn parameterQuad(quad: u32) -> vec4u {
  let at = clampedPartsOf(quad);
  let values = vec4f(givenParameters[at.x], givenParameters[at.y], givenParameters[at.z], givenParameters[at.w]);
  return select(bitcast<vec4u>(values), vec4u(ABSENT_BITS), isPadding(quad));
}

fn gapQuad(quad: u32) -> vec4f {
  return rowGaps[quad];
}

// A function, as a constant expression may not make an infinity or a NaN.
fn fromBits(bits: u32, rowStatus: u32) -> f32 {
  return bitcast<f32>(bits | poisonOf(rowStatus));
}

fn putQuad(row: ptr<function, Row>, quad: u32, bits: vec4u, rowStatus: u32) {
  @unroll for (var i = 0u; i < 4; i++) {
    if (4u * quad + i < PARTS) {
      (*row)[4u * quad + i] = fromBits(bits[i], rowStatus);
    }
  }
}

fn readGiven(parameters: Row) -> Extremes {
  givenParameters = parameters;
  let extremes = readExtremes();
  @unroll(RESIDENT) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    rowGaps[quad] = gapsOf(extremes.highest, parameterQuad(quad));
  }
  return extremes;
}
