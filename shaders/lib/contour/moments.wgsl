// Second moments. For i ≠ k, cov = w_i² w_k² Σ Re(c (h_i − E h_i) h_k), with h = −u g and E h = Σ Re(c h).
// Taking g − 1 = w h out of each factor beforehand leaves nothing to cancel, even beside a dominant part.
// Needs from its importer: gapQuad(quad) and vectorQuad(quad).
#import contour/top-part
#import contour/terms

// Keeps sums of squared weights, each of which may be subnormal, in range.
const CROSS_SCALE = 1e12;

// Gives Σ cov × v over some parts for any other part, less its w².
struct Crossed {
  quotients: Quotients,
  scale: f32,
}

fn inverseAt(quadrature: Quadrature, w: f32) -> NodeValues {
  var inverses = NodeValues();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    inverses[n] = inverse4(plusOne(scale4(quadrature.nodes[n], vec4f(w))));
  }
  return inverses;
}

// `sums` is scale × Σ w² v g over those parts, at each node.
fn crossedOf(quadrature: Quadrature, sums: NodeValues, scale: f32) -> Crossed {
  var crossed = NodeValues();
  var centre = vec4f();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    crossed[n] = times4(sums[n], quadrature.nodes[n]);
    centre += times4(crossed[n], quadrature.terms[n]).re;
  }
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    let centred = Complex4(crossed[n].re - sumOfFour(centre), crossed[n].im);
    crossed[n] = times4(times4(centred, quadrature.nodes[n]), quadrature.terms[n]);
  }
  return Crossed(quotientsOf(quadrature.nodes, crossed), scale);
}

fn addToSums(sums: ptr<function, NodeValues>, quadrature: Quadrature, w: f32, value: f32, scale: f32) {
  let factor = w * fenced(fenced(vec4f(w * value)) * scale).x;
  let g = inverseAt(quadrature, w);
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    (*sums)[n] = Complex4((*sums)[n].re + factor * g[n].re, (*sums)[n].im + factor * g[n].im);
  }
}

fn crossOfPart(quadrature: Quadrature, w: f32) -> Crossed {
  var sums = NodeValues();
  addToSums(&sums, quadrature, w, 1.0, CROSS_SCALE);
  return crossedOf(quadrature, sums, CROSS_SCALE);
}

// With v the vector less `centre`, or else −1 on all parts but `leftOut`.
fn crossOfRow(quadrature: Quadrature, ofVector: bool, centre: f32, leftOut: u32, scale: f32) -> Crossed {
  var sums = NodeValues();
  @rolled for (var block = 0u; block < BLOCKS; block++) {
    var blockSums = NodeValues();
    @rolled for (var step = 0u; step < QUADS; step++) {
      let quad = block * QUADS + step;
      let weights = weightQuad(quadrature, quad);
      let others = select(vec4f(-1.0), vec4f(), partsOf(quad) == vec4u(leftOut));
      let values = select(others, vectorQuad(quad) - centre, ofVector);
      @unroll for (var i = 0u; i < 4; i++) {
        addToSums(&blockSums, quadrature, weights[i], values[i], scale);
      }
    }
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      sums[n] = plus4(sums[n], blockSums[n]);
    }
  }
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    sums[n] = Complex4(sumOverLanes(sums[n].re), sumOverLanes(sums[n].im));
  }
  return crossedOf(quadrature, sums, scale);
}

fn crossOfVector(quadrature: Quadrature, centre: f32, scale: f32) -> Crossed {
  return crossOfRow(quadrature, true, centre, PARTS, scale);
}

fn crossesAt(crossed: Crossed, weights: vec4f) -> vec4f {
  return fenced(weights * fenced(weights * sumsOverNodes(crossed.quotients, weights))) / crossed.scale;
}

// Σ Re(c g²), which is E x² / 2w².
fn squaresAt(quadrature: Quadrature, weights: vec4f) -> vec4f {
  var squares = vec4f();
  @unroll for (var i = 0u; i < 4; i++) {
    let g = inverseAt(quadrature, weights[i]);
    var byNode = vec4f();
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      byNode += times4(times4(g[n], g[n]), quadrature.terms[n]).re;
    }
    squares[i] = sumOfFour(byNode);
  }
  return squares;
}

// The covariance times a vector. Its terms cancel unless the vector is near 0 at a dominant part.
fn productsAt(quadrature: Quadrature, crossed: Crossed, weights: vec4f, values: vec4f) -> vec4f {
  return crossesAt(crossed, weights) + weights * fenced(weights * values) * squaresAt(quadrature, weights);
}

// The shares sum to 1, so the top part's variance is minus its covariances with the others. E x² − mean² would cancel.
fn topVariance(quadrature: Quadrature, topPart: u32) -> f32 {
  let crossed = crossOfRow(quadrature, false, 0.0, topPart, CROSS_SCALE);
  return max(0.0, crossesAt(crossed, vec4f(1.0 / quadrature.contour.shift)).x);
}

// `ofTop` is topVariance.
fn varianceQuad(quadrature: Quadrature, quad: u32, topPart: u32, ofTop: f32) -> vec4f {
  let weights = weightQuad(quadrature, quad);
  let ratios = sumsOverNodes(quadrature.meanQuotients, weights);
  let variances = weights * (weights * (2.0 * squaresAt(quadrature, weights) - ratios * ratios));
  return select(variances, vec4f(ofTop), partsOf(quad) == vec4u(topPart));
}
