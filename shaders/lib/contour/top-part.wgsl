// Needs from its importer: gapQuad(quad).
#import rows/lanes
#import contour/normalizer

// The first part with the least gap. That need not be 0, as a driver may fuse the arithmetic that made it.
fn findTopPart() -> u32 {
  var least = vec4f(ABSENT_GAP);
  var first = vec4u();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let gaps = gapQuad(quad);
    first = select(first, partsOf(quad), gaps < least);
    least = select(least, gaps, gaps < least);
  }
  first = select(vec4u(PARTS - 1u), first, least <= vec4f(minOverLanes(least)));
  return u32(-maxOverLanes(vec2i(maxOfFour(-vec4i(first)))).x);
}
