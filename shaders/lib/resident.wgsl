// The gaps below the top logit, kept in registers if they fit. The importer supplies freshGapQuad(quad).
#import lanes
#import normalizer

var<private> saddleGuess = 1.0;
#if RESIDENT
var<private> residentGaps: array<vec4f, ROW_QUADS>;
#endif

// gapQuad works once this has run.
fn keepGaps() {
#if RESIDENT
  @unroll for (var block = 0u; block < BLOCKS; block++) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      residentGaps[block * QUADS + quad] = freshGapQuad(block * QUADS + quad);
    }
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
