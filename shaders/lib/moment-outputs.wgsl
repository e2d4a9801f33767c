// Writes the second moments that were asked for. The importer supplies gapOfPart(part).
#import view
#import moments

@group(0) @binding(12) var<storage, read_write> variance: array<u32>;
@group(0) @binding(13) var<storage, read_write> covariance: array<u32>;
@group(0) @binding(14) var<storage, read_write> covarianceProduct: array<u32>;

#if WANTS_covarianceProduct
// A constant added to the vector changes nothing, and this one takes the top part's variance out of the product.
fn centredVectorQuad(topPart: u32, quad: u32) -> vec4f {
  return vectorQuad(quad) - bitcast<f32>(vector[vectorStart + topPart]);
}

fn writeProduct(task: Task, topPart: u32, poison: u32) {
  crossScale = 1e32 / max(vectorSize, 1e20);
  let crossed = crossOfRow(topPart, true);
  if (!stores(task)) {
    return;
  }
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let parts = partsOf(quad);
    let products = productsAt(crossed, weightQuad(quad), centredVectorQuad(topPart, quad));
    let bits = bitcast<vec4u>(products) | vec4u(poison);
    @unroll for (var i = 0u; i < 4; i++) {
      if (parts[i] < PARTS) {
        covarianceProduct[startOf(view.covarianceProduct, task.row) + parts[i]] = bits[i];
      }
    }
  }
}
#endif

#if WANTS_covariance
// The layers of the dispatch share the rows of the matrix. Each entry is computed once, so it is exactly symmetric.
fn writeOffDiagonal(task: Task, poison: u32) {
  let start = startOf(view.covariance, task.row);
  for (var part = task.layer; part < PARTS && !task.idle; part += LAYERS) {
    let crossed = crossOfPart(presentWeightsAt(rowContour.shift, vec4f(gapOfPart(part))).x);
    for (var quad = part / (4u * LANES); quad < ROW_QUADS; quad++) {
      let others = partsOf(quad);
      let bits = bitcast<vec4u>(crossesAt(crossed, weightQuad(quad))) | vec4u(poison);
      @unroll for (var i = 0u; i < 4; i++) {
        if (others[i] > part && others[i] < PARTS) {
          covariance[start + part * PARTS + others[i]] = bits[i];
          covariance[start + others[i] * PARTS + part] = bits[i];
        }
      }
    }
  }
}
#endif

fn writeVariances(task: Task, topPart: u32, poison: u32) {
  let ofTop = topVariance(topPart);
  if (!stores(task)) {
    return;
  }
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let parts = partsOf(quad);
    let variances = select(variancesAt(weightQuad(quad)), vec4f(ofTop), parts == vec4u(topPart));
    let bits = bitcast<vec4u>(variances) | vec4u(poison);
    @unroll for (var i = 0u; i < 4; i++) {
      if (parts[i] < PARTS) {
#if WANTS_variance
        variance[startOf(view.variance, task.row) + parts[i]] = bits[i];
#endif
#if WANTS_covariance
        covariance[startOf(view.covariance, task.row) + parts[i] * (PARTS + 1u)] = bits[i];
#endif
      }
    }
  }
}

fn writeMoments(task: Task, poison: u32) {
  let topPart = findTopPart();
#if NEEDS_VARIANCES
  writeVariances(task, topPart, poison);
#endif
#if WANTS_covariance
  writeOffDiagonal(task, poison);
#endif
#if WANTS_covarianceProduct
  writeProduct(task, topPart, poison);
#endif
}
