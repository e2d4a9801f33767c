// Second moments. For i ≠ k, cov = w_i² w_k² Σ Re(c (h_i − E h_i) h_k), with h = −u g and E h = Σ Re(c h).
// Taking g − 1 = w h out of each factor beforehand leaves nothing to cancel, even beside a dominant part.
#import top-part
#import terms

// Keeps sums of squared weights, each of which may be subnormal, in range.
var<private> crossScale = 1e12;

// A driver may regroup a product, so that w² underflows. It cannot see through this, which changes nothing.
fn fenced(values: vec4f) -> vec4f {
  return atMost(values, 3e38);
}

fn inverseAt(w: f32, nodeQuad: u32) -> Complex4 {
  return inverse4(plusOne(scale4(rowNodes[nodeQuad], vec4f(w))));
}

// Turns Σ w² v g, at each node, into quotients that give Σ cov v over those parts for any other part, less its w².
fn crossQuotients(sums: NodeValues) -> Quotients {
  var crossed = NodeValues();
  var centre = vec4f();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    crossed[n] = times4(sums[n], rowNodes[n]);
    centre += times4(crossed[n], rowTerms[n]).re;
  }
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    let centred = Complex4(crossed[n].re - sumOfFour(centre), crossed[n].im);
    crossed[n] = times4(times4(centred, rowNodes[n]), rowTerms[n]);
  }
  return quotientsOf(crossed);
}

fn addToSums(sums: ptr<function, NodeValues>, w: f32, value: f32) {
  let factor = w * fenced(fenced(vec4f(w * value)) * crossScale).x;
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    let g = inverseAt(w, n);
    (*sums)[n] = Complex4((*sums)[n].re + factor * g.re, (*sums)[n].im + factor * g.im);
  }
}

fn crossOfPart(w: f32) -> Quotients {
  var sums = NodeValues();
  addToSums(&sums, w, 1.0);
  return crossQuotients(sums);
}

// Of the importer's centredVectorQuad(quad), or else of a constant on all parts but the top one.
fn crossOfRow(topPart: u32, ofVector: bool) -> Quotients {
  var sums = NodeValues();
  @unroll(FEW_QUADS) for (var block = 0u; block < BLOCKS; block++) {
    var blockSums = NodeValues();
    @unroll(FEW_QUADS) for (var step = 0u; step < QUADS; step++) {
      let quad = block * QUADS + step;
      let weights = weightQuad(quad);
      var values = select(vec4f(-1.0), vec4f(), partsOf(quad) == vec4u(topPart));
#if MULTIPLIES_VECTOR
      values = select(values, centredVectorQuad(topPart, quad), ofVector);
#endif
      @unroll for (var i = 0u; i < 4; i++) {
        addToSums(&blockSums, weights[i], values[i]);
      }
    }
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      sums[n] = Complex4(sums[n].re + blockSums[n].re, sums[n].im + blockSums[n].im);
    }
  }
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    sums[n] = Complex4(sumOverLanes(sums[n].re), sumOverLanes(sums[n].im));
  }
  return crossQuotients(sums);
}

fn crossesAt(crossed: Quotients, weights: vec4f) -> vec4f {
  return fenced(weights * fenced(weights * sumsOverNodes(crossed, weights))) / crossScale;
}

// Σ Re(c g²), which is E x² / 2w².
fn squaresAt(weights: vec4f) -> vec4f {
  var squares = vec4f();
  @unroll for (var i = 0u; i < 4; i++) {
    var byNode = vec4f();
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      let g = inverseAt(weights[i], n);
      byNode += times4(times4(g, g), rowTerms[n]).re;
    }
    squares[i] = sumOfFour(byNode);
  }
  return squares;
}

// The covariance times a vector that is 0 at the top part.
fn productsAt(crossed: Quotients, weights: vec4f, values: vec4f) -> vec4f {
  return crossesAt(crossed, weights) + weights * fenced(weights * values) * squaresAt(weights);
}

// The shares sum to 1, so the top part's variance is minus its covariances with the others. E x² − mean² would cancel.
fn topVariance(topPart: u32) -> f32 {
  return max(0.0, crossesAt(crossOfRow(topPart, false), vec4f(1.0 / rowContour.shift)).x);
}

// Of parts other than the top one.
fn variancesAt(weights: vec4f) -> vec4f {
  let ratios = sumsOverNodes(meanQuotients, weights);
  return weights * (weights * (2.0 * squaresAt(weights) - ratios * ratios));
}
