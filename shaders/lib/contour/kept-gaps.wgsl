// Supplies gapQuad(quad), without reading the row again if the thread keeps its gaps.
// Needs from its importer: freshGapQuad(quad).
#import rows/lanes

#if KEEPS_GAPS
var<private> keptGaps: array<vec4f, ROW_QUADS>;
#endif

// gapQuad works once this has run.
fn keepGaps() {
#if KEEPS_GAPS
  @unroll(RESIDENT) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    keptGaps[quad] = freshGapQuad(quad);
  }
#endif
}

fn gapQuad(quad: u32) -> vec4f {
#if KEEPS_GAPS
  return keptGaps[quad];
#else
  return freshGapQuad(quad);
#endif
}
