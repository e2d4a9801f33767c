// Supplies gapQuad(quad) for a row of parameters.
// Needs from its importer: parameterQuad(quad).
#import rows/parameters
#import contour/kept-gaps

var<private> highestBits: u32;

fn freshGapQuad(quad: u32) -> vec4f {
  return gapsOf(highestBits, parameterQuad(quad));
}

// gapQuad works once this has run.
fn readGaps() -> Extremes {
  let extremes = readExtremes();
  highestBits = extremes.highest;
  keepGaps();
  return extremes;
}
