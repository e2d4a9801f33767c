// The gaps of a row of parameters.
#import extremes
#import resident

var<private> highestBits: u32;

fn freshGapQuad(quad: u32) -> vec4f {
  return gapsOf(highestBits, parameterQuad(quad));
}

// Returns the row's status.
fn readGaps() -> u32 {
  let extremes = readExtremes();
  highestBits = extremes.highest;
  // The saddle is near PARTS less the mean gap, if that is positive.
  saddleGuess = max(1.0, f32(PARTS) - 0.5 * gapsBelow(highestBits, vec4u(extremes.lowest)).x);
  keepGaps();
  return extremes.status;
}
