// A row of parameters as summarise.wgsl has solved it, behind the same functions as contour/solve.
// Needs from its importer: the binding `summaries: Summaries`, and summaryRow().
#import rows/access
#import rows/parameters
#import contour/solution
#import contour/summary

#if ALL_PAIRS
alias Summaries = array<vec4u>;
#else
// With a fixed length and a constant index, a load needs no check of its bounds.
alias Summaries = array<vec4u, SUMMARY_ENTRIES>;
#endif

fn summaryBits(entry: u32) -> vec4u {
  return summaries[select(0u, summaryRow(), ALL_PAIRS) * SUMMARY_ENTRIES + entry];
}

fn summaryFloats(entry: u32) -> vec4f {
  return bitcast<vec4f>(summaryBits(entry));
}

fn parameterQuad(quad: u32) -> vec4u {
  return summaryBits(SUMMARY_PARAMETERS + entryOfQuad(quad, lane()));
}

fn gapQuad(quad: u32) -> vec4f {
  return select(summaryFloats(SUMMARY_GAPS + entryOfQuad(quad, lane())), vec4f(ABSENT_GAP), isSurelyPadding(quad));
}

// Of any lane's part.
fn summarisedGap(part: u32) -> f32 {
  let slot = part / LANES;
  return summaryFloats(SUMMARY_GAPS + entryOfQuad(slot / 4u, part % LANES))[slot % 4u];
}

fn meanQuad(quadrature: Quadrature, quad: u32) -> vec4f {
  return summaryFloats(SUMMARY_MEANS + entryOfQuad(quad, lane()));
}

fn solveRow() -> Solution {
  let header = summaryBits(SUMMARY_HEADER);
  let normalizer = Normalizer(header.x, bitcast<f32>(header.z), bitcast<f32>(header.w));
  var quadrature = Quadrature();
#if SECOND_ORDER
  let contour = summaryFloats(SUMMARY_CONTOUR);
  var terms = NodeValues();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    terms[n] = Complex4(summaryFloats(SUMMARY_TERMS + 2u * n), summaryFloats(SUMMARY_TERMS + 2u * n + 1u));
  }
  quadrature = quadratureOf(Contour(contour.x, contour.y, contour.zw), terms, normalizer.logAboveTop);
#endif
  return Solution(normalizer, header.y, quadrature);
}
