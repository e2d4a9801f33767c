// The distribution's functions, for an application's own shader. One invocation works on a row that it holds in arrays.
#import rows/given
#import rows/composition
#import contour/integral
#import contour/divergence
#import contour/rejection

alias cc_Row = Row;

struct cc_Results {
  status: u32,
  logNormalizer: f32,
  logLikelihood: f32,
  mean: cc_Row,
  logNormalizerGradient: cc_Row,
  logLikelihoodGradient: cc_Row,
}

// A row of parameters that is solved once, to score many x.
struct cc_Solved {
  status: u32,
  logNormalizer: f32,
  logAboveTop: f32,
  gaps: array<vec4f, ROW_QUADS>,
}

// The rows that the libraries' functions work on.
var<private> givenX: cc_Row;
var<private> rowPairs: array<Pair, ROW_QUADS>;

fn xBitsQuad(quad: u32) -> vec4u {
  let at = clampedPartsOf(quad);
  return select(bitcast<vec4u>(vec4f(givenX[at.x], givenX[at.y], givenX[at.z], givenX[at.w])), vec4u(), isPadding(quad));
}

fn pairQuad(quad: u32) -> Pair {
  return rowPairs[quad];
}

fn readGivenX(x: cc_Row) -> Composition {
  givenX = x;
  return readComposition(true);
}

fn normalizerOf(extremes: Extremes, quadrature: Quadrature) -> Normalizer {
  return Normalizer(extremes.status, topLogit(extremes.highest), quadrature.logAboveTop);
}

fn solveBetween(towardsQ: f32, saddleGuess: f32) -> Quadrature {
  var least = vec4f(ABSENT_GAP);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    rowGaps[quad] = depthsBetween(rowPairs[quad], towardsQ);
    least = min(least, rowGaps[quad]);
  }
  let leastDepth = minOverLanes(least);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    rowGaps[quad] -= select(vec4f(leastDepth), vec4f(), isAbsentGap(rowGaps[quad]));
  }
  var quadrature = integrate(saddleGuess);
  quadrature.logAboveTop -= leastDepth;
  return quadrature;
}

fn cc_absent() -> f32 {
  return fromBits(ABSENT_BITS, STATUS_valid);
}

fn cc_solve(parameters: cc_Row) -> cc_Solved {
  let extremes = readGiven(parameters);
  let normalizer = normalizerOf(extremes, integrate(guessSaddle(extremes)));
  let logNormalizer = fromBits(logNormalizerBits(normalizer), extremes.status);
  return cc_Solved(extremes.status, logNormalizer, normalizer.logAboveTop, rowGaps);
}

fn cc_score(solved: cc_Solved, x: cc_Row) -> f32 {
  rowGaps = solved.gaps;
  let composition = readGivenX(x);
  let bits = logLikelihoodBits(Normalizer(solved.status, 0.0, solved.logAboveTop), composition);
  return fromBits(bits, firstFault(solved.status, composition.status));
}

fn cc_logNormalizer(parameters: cc_Row) -> f32 {
  return cc_solve(parameters).logNormalizer;
}

fn cc_logLikelihood(parameters: cc_Row, x: cc_Row) -> f32 {
  return cc_score(cc_solve(parameters), x);
}

fn cc_mean(parameters: cc_Row) -> cc_Row {
  let extremes = readGiven(parameters);
  let quadrature = integrate(guessSaddle(extremes));
  var row = cc_Row();
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    putQuad(&row, quad, bitcast<vec4u>(meanQuad(quadrature, quad)), extremes.status);
  }
  return row;
}

fn cc_entropy(parameters: cc_Row) -> f32 {
  let extremes = readGiven(parameters);
  let quadrature = integrate(guessSaddle(extremes));
  var meanGaps = vec4f();
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    meanGaps += gapQuad(quad) * meanQuad(quadrature, quad);
  }
  return fromBits(bitcast<u32>(quadrature.logAboveTop + sumOfFour(meanGaps)), extremes.status);
}

fn cc_klDivergence(p: cc_Row, q: cc_Row) -> f32 {
  givenParameters = q;
  let ofQ = readExtremes();
  var qBits = array<vec4u, ROW_QUADS>();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    qBits[quad] = parameterQuad(quad);
  }
  givenParameters = p;
  let ofP = readExtremes();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    rowPairs[quad] = pairOf(vec2u(ofP.highest, ofQ.highest), parameterQuad(quad), qBits[quad]);
  }
  return fromBits(divergenceBits(vec2f(guessSaddle(ofP), guessSaddle(ofQ))), firstFault(ofP.status, ofQ.status));
}

// The same three numbers give the same draw, and any others an independent one.
fn cc_sample(parameters: cc_Row, seed: u32, row: u32, index: u32) -> cc_Row {
  let extremes = readGiven(parameters);
  let attempt = findAttempt(vec4u(seed, 0u, row, 0u), index, guessSaddle(extremes), extremes.status == STATUS_valid);
  let rowStatus = select(STATUS_noDraw, STATUS_valid, attempt.accepted);
  var state = attempt.state;
  var shares = cc_Row();
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    putQuad(&shares, quad, bitcast<vec4u>(drawnQuad(attempt, &state, quad)), rowStatus);
  }
  return shares;
}

fn cc_evaluate(parameters: cc_Row, x: cc_Row) -> cc_Results {
  let extremes = readGiven(parameters);
  let quadrature = integrate(guessSaddle(extremes));
  let normalizer = normalizerOf(extremes, quadrature);
  let composition = readGivenX(x);
  let rowStatus = firstFault(extremes.status, composition.status);
  var means = cc_Row();
  var normalizerGradient = cc_Row();
  var likelihoodGradient = cc_Row();
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let own = meanQuad(quadrature, quad);
    putQuad(&means, quad, bitcast<vec4u>(own), rowStatus);
    putQuad(&normalizerGradient, quad, gradientBits(own, parameterQuad(quad)), rowStatus);
    putQuad(&likelihoodGradient, quad, gradientBits(residualQuad(composition, quad, own), parameterQuad(quad)), rowStatus);
  }
  return cc_Results(
    rowStatus,
    fromBits(logNormalizerBits(normalizer), rowStatus),
    fromBits(logLikelihoodBits(normalizer, composition), rowStatus),
    means,
    normalizerGradient,
    likelihoodGradient,
  );
}
