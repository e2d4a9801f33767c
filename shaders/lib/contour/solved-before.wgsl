// A row of parameters as summarise.wgsl has solved it, behind the same functions as contour/solve.
// Needs from its importer: the binding `summaries: Summaries`, and summaryRow().
#import rows/access
#import rows/parameters
#import contour/solution
#import contour/summary

#if ALL_PAIRS
alias Summaries = array<u32>;
#else
// With a fixed length and a constant index, a load needs no check of its bounds.
alias Summaries = array<u32, SUMMARY_WORDS>;
#endif

fn summaryBits(word: u32) -> u32 {
#if ALL_PAIRS
  return read_summaries(summaryRow(), word);
#else
  return summaries[word];
#endif
}

fn summaryBitsQuad(words: vec4u) -> vec4u {
  return vec4u(summaryBits(words.x), summaryBits(words.y), summaryBits(words.z), summaryBits(words.w));
}

fn summaryQuad(words: vec4u) -> vec4f {
  return bitcast<vec4f>(summaryBitsQuad(words));
}

fn parameterQuad(quad: u32) -> vec4u {
  return summaryBitsQuad(SUMMARY_PARAMETERS + partsOf(quad));
}

fn gapQuad(quad: u32) -> vec4f {
  return select(summaryQuad(SUMMARY_GAPS + partsOf(quad)), vec4f(ABSENT_GAP), isSurelyPadding(quad));
}

fn meanQuad(quadrature: Quadrature, quad: u32) -> vec4f {
  return summaryQuad(SUMMARY_MEANS + partsOf(quad));
}

fn solveRow() -> Solution {
  let logAboveTop = bitcast<f32>(summaryBits(SUMMARY_LOG_ABOVE_TOP));
  var quadrature = Quadrature();
#if SECOND_ORDER
  let four = vec4u(0u, 1u, 2u, 3u);
  let contour = summaryQuad(SUMMARY_CONTOUR + four);
  var terms = NodeValues();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    terms[n] = Complex4(summaryQuad(SUMMARY_TERMS + 8u * n + four), summaryQuad(SUMMARY_TERMS + 8u * n + 4u + four));
  }
  quadrature = quadratureOf(Contour(contour.x, contour.y, contour.zw), terms, logAboveTop);
#endif
  let normalizer = Normalizer(summaryBits(SUMMARY_STATUS), bitcast<f32>(summaryBits(SUMMARY_TOP)), logAboveTop);
  return Solution(normalizer, summaryBits(SUMMARY_HIGHEST), quadrature);
}
