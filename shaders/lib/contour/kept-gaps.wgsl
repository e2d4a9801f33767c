// Supplies gapQuad(quad), from registers if the thread's gaps fit there.
// Needs from its importer: freshGapQuad(quad).
#import rows/lanes

#if RESIDENT
var<private> residentGaps: array<vec4f, ROW_QUADS>;
#endif

// gapQuad works once this has run.
fn keepGaps() {
#if RESIDENT
  @unroll for (var quad = 0u; quad < ROW_QUADS; quad++) {
    residentGaps[quad] = freshGapQuad(quad);
  }
#endif
}

fn gapQuad(quad: u32) -> vec4f {
#if RESIDENT
  return residentGaps[quad];
#else
  return freshGapQuad(quad);
#endif
}
