// Solves a row that a kernel works out for itself. The importer supplies depthQuad(quad): minus the logits, with any
// offset, or ABSENT_GAP.
#import contour

var<private> leastDepth: f32;

fn freshGapQuad(quad: u32) -> vec4f {
  let depths = depthQuad(quad);
  return select(depths - leastDepth, depths, isAbsentGap(depths));
}

fn findLeastDepth() {
  var least = vec4f(ABSENT_GAP);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    least = min(least, depthQuad(quad));
  }
  leastDepth = minOverLanes(least);
}

// Returns log Z − top, where top is −leastDepth.
fn solveDepths() -> f32 {
  findLeastDepth();
  keepGaps();
  return integrate();
}
