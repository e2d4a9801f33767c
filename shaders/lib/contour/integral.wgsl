// A quadrature rule for Z = ∮ exp(z) / Π (z − eta) dz / 2πj. One set of terms gives log Z and every mean.
// Needs from its importer: gapQuad(quad).
#import contour/saddle
#import contour/product

// exp(j Im u) at eight nodes.
fn phasesOf(rise: f32) -> array<Complex4, 2> {
  let halfStep = unitPhase(u32(round(256.0 * rise)));
  let oneStep = times(halfStep, halfStep);
  let twoSteps = times(oneStep, oneStep);
  let fourSteps = times(twoSteps, twoSteps);
  let second = times(halfStep, oneStep);
  let third = times(halfStep, twoSteps);
  let fourth = times(second, twoSteps);
  let first = Complex4(vec4f(halfStep.x, second.x, third.x, fourth.x), vec4f(halfStep.y, second.y, third.y, fourth.y));
  return array(first, times4(first, Complex4(fourSteps.xxxx, fourSteps.yyyy)));
}

fn integrate(saddleGuess: f32) -> Quadrature {
  let contour = placeContour(saddleGuess);
  let denominator = multiplyParts(contour);
  let nodes = nodesOf(contour);
  let phases = phasesOf(contour.rise);
  var terms = NodeValues();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
#if RIGID_RULE
    let numerators = Complex4(WEIGHT_RE[n], WEIGHT_IM[n]);
#else
    let weights = Complex4(
      scaledToRow(contour, WEIGHT_RE[n], SKEWED_WEIGHT_RE[n]), scaledToRow(contour, WEIGHT_IM[n], SKEWED_WEIGHT_IM[n])
    );
    let sizes = exp2(nodes[n].re * (1.0 / LN_2) - denominator.products[n].exponent);
    let numerators = scale4(times4(weights, phases[n]), sizes);
#endif
    terms[n] = times4(numerators, inverse4(denominator.products[n].value));
  }
  // Components past the last node are never read, so the driver drops all work on them.
  var integral = 0.0;
  @unroll for (var node = 0u; node < NODES; node++) {
    const at = NODES - 1u - node;
    integral += terms[at / 4u].re[at % 4u];
  }
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    terms[n] = scale4(terms[n], vec4f(1.0 / integral));
  }
  let spans = denominator.spans;
  let factor = select(1.0, integral, lane() == 0u) * ditherOf(0u);
  let ownLog = logOfRatio(factor, spans.mantissa.x * spans.mantissa.y, -spans.exponent.x - spans.exponent.y);
  let logOfFactors = sumOverLanes(vec4f(ownLog)).x;
  return quadratureOf(contour, terms, contour.shift + logOfFactors);
}

fn meanQuad(quadrature: Quadrature, quad: u32) -> vec4f {
  let weights = weightQuad(quadrature, quad);
  return atMost(weights * sumsOverNodes(quadrature.meanQuotients, weights), 1.0);
}
