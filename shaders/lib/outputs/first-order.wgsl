// Writes the outputs that need no second moments.
// Needs from its importer: the outputs' bindings, gapQuad(quad), meanQuad(quadrature, quad), parameterQuad(quad) and
// xBitsQuad(quad).
#import rows/access
#import rows/parameters
#import rows/composition
#import contour/solution

// Returns Σ gap × mean over the thread's parts, for the entropy.
fn writeMeansAndGradients(solution: Solution, composition: Composition, rowStatus: u32) -> vec4f {
  var meanGaps = vec4f();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    var blockGaps = vec4f();
    @unroll for (var step = 0u; step < QUADS; step++) {
      let quad = block * QUADS + step;
      let means = meanQuad(solution.quadrature, quad);
      // Read before the stores, which may take their place in the tile.
      let given = parameterQuad(quad);
#if HAS_mean
      storeQuad_mean(quad, bitcast<vec4u>(means), rowStatus);
#endif
#if HAS_logNormalizerGradient
      storeQuad_logNormalizerGradient(quad, gradientBits(means, given), rowStatus);
#endif
#if HAS_logLikelihoodGradient
      let residuals = residualQuad(composition, quad, means);
      storeQuad_logLikelihoodGradient(quad, gradientBits(residuals, given), rowStatus);
#endif
      blockGaps += gapQuad(quad) * means;
    }
    meanGaps += blockGaps;
  }
  return meanGaps;
}

#if HAS_mode
// By the bits, as two weights that differ can have the same logarithm in f32.
fn topsOf(highest: u32, quad: u32) -> vec4f {
  let bits = parameterQuad(quad);
  let bothZero = ((bits | vec4u(highest)) & vec4u(~SIGN_BIT)) == vec4u();
  return select(vec4f(), vec4f(1.0), (bits == vec4u(highest)) | bothZero);
}

// Where parts tie on top, the density is flat on their face, and this is its centre.
fn writeMode(highest: u32, rowStatus: u32) {
  var tops = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    tops += topsOf(highest, quad);
  }
  let share = refinedReciprocal(sumOfFour(sumOverLanes(tops)));
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    storeQuad_mode(quad, bitcast<vec4u>(share * topsOf(highest, quad)), rowStatus);
  }
}
#endif

fn writeFirstOrder(solution: Solution, composition: Composition, rowStatus: u32) {
  let normalizer = solution.normalizer;
#if NEEDS_MEANS
  let meanGaps = writeMeansAndGradients(solution, composition, rowStatus);
#endif
#if HAS_entropy
  storeValue_entropy(bitcast<u32>(normalizer.logAboveTop + sumOfFour(sumOverLanes(meanGaps))), rowStatus);
#endif
#if HAS_logNormalizer
  storeValue_logNormalizer(logNormalizerBits(normalizer), rowStatus);
#endif
#if HAS_logLikelihood
  storeValue_logLikelihood(logLikelihoodBits(normalizer, composition), rowStatus);
#endif
#if HAS_mode
  writeMode(solution.highest, rowStatus);
#endif
}
