// Writes the outputs that are second moments.
// Needs from its importer: the outputs' bindings, gapQuad(quad), gapOfPart(highest, part), vectorBitsQuad(quad) and
// inputRow().
#import rows/access
#import rows/vector
#import contour/moments
#import contour/solution

#if HAS_variance || HAS_standardDeviation || HAS_covariance
// sqrt may be computed as 1 / inverseSqrt, which is not defined at 0.
fn rootsOf(values: vec4f) -> vec4f {
  let smallest = vec4f(bitcast<f32>(SMALLEST_NORMAL_BITS));
  return select(sqrt(max(values, smallest)), vec4f(), values < smallest);
}

fn writeVariances(quadrature: Quadrature, topPart: u32, rowStatus: u32) {
  let ofTop = topVariance(quadrature, topPart);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let variances = varianceQuad(quadrature, quad, topPart, ofTop);
#if HAS_variance
    storeQuad_variance(quad, bitcast<vec4u>(variances), rowStatus);
#endif
#if HAS_standardDeviation
    storeQuad_standardDeviation(quad, bitcast<vec4u>(rootsOf(variances)), rowStatus);
#endif
#if HAS_covariance
    let parts = partsOf(quad);
    @unroll for (var i = 0u; i < 4; i++) {
      if ((parts[i] < PARTS) & storesParts()) {
        write_covariance(task.row, parts[i] * (PARTS + 1u), bitcast<u32>(variances[i]) | poisonOf(rowStatus));
      }
    }
#endif
  }
}
#endif

#if HAS_covariance
// The layers of the dispatch share the rows of the matrix. Each entry is computed once, so it is exactly symmetric.
fn writeOffDiagonal(solution: Solution, rowStatus: u32) {
  let quadrature = solution.quadrature;
  let start = indexIn_covariance(task.row, 0u);
  let step = partStep_covariance();
  for (var part = task.layer; part < PARTS && !task.idle; part += LAYERS) {
    let weight = presentWeightsAt(quadrature.contour.shift, vec4f(gapOfPart(solution.highest, part))).x;
    let crossed = crossOfPart(quadrature, weight);
    for (var quad = part / (4u * LANES); quad < ROW_QUADS; quad++) {
      let others = partsOf(quad);
      let bits = bitcast<vec4u>(crossesAt(crossed, weightQuad(quadrature, quad))) | vec4u(poisonOf(rowStatus));
      @unroll for (var i = 0u; i < 4; i++) {
        if ((others[i] > part) & (others[i] < PARTS)) {
          writeAt_covariance(start + step * (part * PARTS + others[i]), bits[i]);
          writeAt_covariance(start + step * (others[i] * PARTS + part), bits[i]);
        }
      }
    }
  }
}
#endif

#if HAS_covarianceProduct
fn writeProduct(quadrature: Quadrature, topPart: u32, given: Vector, rowStatus: u32) {
  // A constant added to the vector changes nothing, and this one takes the top part's variance out of the product.
  let centre = bitcast<f32>(read_vector(inputRow(), topPart));
  let crossed = crossOfVector(quadrature, centre, 1e32 / max(given.largestMagnitude, 1e20));
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let products = productsAt(quadrature, crossed, weightQuad(quadrature, quad), vectorQuad(quad) - centre);
    storeQuad_covarianceProduct(quad, bitcast<vec4u>(products), rowStatus);
  }
}
#endif

fn writeSecondOrder(solution: Solution, given: Vector, rowStatus: u32) {
  let topPart = findTopPart();
#if HAS_variance || HAS_standardDeviation || HAS_covariance
  writeVariances(solution.quadrature, topPart, rowStatus);
#endif
#if HAS_covariance
  writeOffDiagonal(solution, rowStatus);
#endif
#if HAS_covarianceProduct
  writeProduct(solution.quadrature, topPart, given, rowStatus);
#endif
}
