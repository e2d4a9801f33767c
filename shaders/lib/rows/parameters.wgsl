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

// Read as integers, the bits of positive floats rise with their values, and those of negative floats fall. So the
// highest and the lowest parameter are among three extremes of the bits, which cost less than ordering each part.
fn readExtremes() -> Extremes {
  var greatestSigned = vec4i(-1);
  var greatest = vec4u();
  var least = ~vec4u();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let bits = parameterQuad(block * QUADS + quad);
#if LAMBDA
      let absentLowest = select(bits, vec4u(NEGATIVE_INFINITY_BITS), isAbsent(bits));
#else
      let absentLowest = bits;
#endif
      greatestSigned = max(greatestSigned, vec4i(absentLowest));
      least = min(least, absentLowest);
      greatest = max(greatest, select(bits, vec4u(), isAbsent(bits)));
    }
  }
  let ofSigned = u32(maxOfFour(greatestSigned));
  let ofGreatest = max(max(greatest.x, greatest.y), max(greatest.z, greatest.w));
  let ofLeast = min(min(least.x, least.y), min(least.z, least.w));
  var highest = select(ofLeast, ofSigned, ofSigned < SIGN_BIT);
  var lowest = select(ofLeast, ofGreatest, ofGreatest >= SIGN_BIT);
  var allAbsent = ofLeast > ofGreatest;
#if LANES > 1
  let own = orderKeys(vec4i(i32(highest), i32(lowest), 0, 0));
  // The lowest is complemented, so that it too is a maximum.
  let keys = maxOverLanes(vec2i(own.x, select(~own.y, LOWEST_KEY, allAbsent)));
  let ofRow = bitcast<vec4u>(orderKeys(vec4i(keys.x, ~keys.y, 0, 0)));
  highest = ofRow.x;
  lowest = ofRow.y;
  allAbsent = keys.x < ~keys.y;
#endif
  return Extremes(highest, lowest, select(statusOfExtremes(highest, lowest), STATUS_noPart, allAbsent));
}

fn gapsOf(highest: u32, bits: vec4u) -> vec4f {
  return select(gapsBelow(highest, bits), vec4f(ABSENT_GAP), isAbsent(bits));
}

// The saddle is near PARTS less the mean gap, if that is positive.
fn guessSaddle(extremes: Extremes) -> f32 {
  return max(1.0, f32(PARTS) - 0.5 * gapsBelow(extremes.highest, vec4u(extremes.lowest)).x);
}
