// Solves a row that a kernel works out for itself. Its depths are minus its logits, with any offset, or ABSENT_GAP.
// Needs from its importer: depthQuad(quad).
#import contour/kept-gaps
#import contour/integral

// Minus the top logit.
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

fn solveDepths(saddleGuess: f32) -> Quadrature {
  findLeastDepth();
  keepGaps();
  return integrate(saddleGuess);
}
