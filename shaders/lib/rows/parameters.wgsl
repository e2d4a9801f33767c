// Checks a row of parameters, finds the largest, and measures the gaps below it.
// Needs from its importer: parameterQuad(quad), the bits of four parameters, with ABSENT_BITS for padding.
#import rows/lanes
#import contour/normalizer
#if LAMBDA
#import rows/lambda
#else
#import rows/eta
#endif

const LOWEST_KEY: i32 = -2147483647 - 1;

struct Extremes {
  highest: u32,
  lowest: u32,
  status: u32,
}

fn readExtremes() -> Extremes {
  var highest = vec4i(LOWEST_KEY);
  // Complemented, so that it too is a maximum.
  var lowest = vec4i(LOWEST_KEY);
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let bits = parameterQuad(block * QUADS + quad);
      let keys = orderKeys(bitcast<vec4i>(bits));
      highest = max(highest, keys);
      lowest = max(lowest, select(~keys, vec4i(LOWEST_KEY), isAbsent(bits)));
    }
  }
  let keys = maxOverLanes(vec2i(maxOfFour(highest), maxOfFour(lowest)));
  let extremes = bitcast<vec4u>(orderKeys(vec4i(keys.x, ~keys.y, 0, 0)));
  let rowStatus = select(statusOfExtremes(extremes.x, extremes.y), STATUS_noPart, keys.x < ~keys.y);
  return Extremes(extremes.x, extremes.y, rowStatus);
}

fn gapsOf(highest: u32, bits: vec4u) -> vec4f {
  return select(gapsBelow(highest, bits), vec4f(ABSENT_GAP), isAbsent(bits));
}

// The saddle is near PARTS less the mean gap, if that is positive.
fn guessSaddle(extremes: Extremes) -> f32 {
  return max(1.0, f32(PARTS) - 0.5 * gapsBelow(extremes.highest, vec4u(extremes.lowest)).x);
}
