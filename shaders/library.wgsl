// The row functions for use in an application's own shader. One invocation works on a row that it holds in arrays.
#import solve
#import composition

alias cc_Row = array<f32, PARTS>;

struct cc_Results {
  status: u32,
  logNormalizer: f32,
  logLikelihood: f32,
  mean: cc_Row,
  logNormalizerGradient: cc_Row,
  logLikelihoodGradient: cc_Row,
}

var<private> givenParameters: cc_Row;
var<private> givenX: cc_Row;

fn parameterBits(part: u32) -> u32 {
  return bitcast<u32>(givenParameters[part]);
}

fn xBits(part: u32) -> u32 {
  return bitcast<u32>(givenX[part]);
}

// A function, as a constant expression may not make an infinity or a NaN.
fn fromBits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn solveGiven(parameters: cc_Row) -> Normalizer {
  givenParameters = parameters;
  return solveRow();
}

fn readGivenX(x: cc_Row) -> Composition {
  givenX = x;
  return readComposition();
}

fn cc_absent() -> f32 {
  return fromBits(ABSENT_BITS);
}

fn cc_logNormalizer(parameters: cc_Row) -> f32 {
  let normalizer = solveGiven(parameters);
  return fromBits(logNormalizerBits(normalizer) | poisonOf(normalizer.status));
}

fn cc_logLikelihood(parameters: cc_Row, x: cc_Row) -> f32 {
  let normalizer = solveGiven(parameters);
  let composition = readGivenX(x);
  return fromBits(logLikelihoodBits(normalizer, composition) | poisonOf(firstFault(normalizer.status, composition.status)));
}

fn cc_mean(parameters: cc_Row) -> cc_Row {
  let poison = poisonOf(solveGiven(parameters).status);
  var row = cc_Row();
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let means = bitcast<vec4u>(meanQuad(quad));
    for (var part = 4u * quad; part < min(PARTS, 4u * quad + 4u); part++) {
      row[part] = fromBits(means[part % 4u] | poison);
    }
  }
  return row;
}

fn cc_evaluate(parameters: cc_Row, x: cc_Row) -> cc_Results {
  let normalizer = solveGiven(parameters);
  let composition = readGivenX(x);
  var results = cc_Results();
  results.status = firstFault(normalizer.status, composition.status);
  let poison = poisonOf(results.status);
  results.logNormalizer = fromBits(logNormalizerBits(normalizer) | poison);
  results.logLikelihood = fromBits(logLikelihoodBits(normalizer, composition) | poison);
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let means = meanQuad(quad);
    let normalizerGradients = gradientBits(means, parameterQuad(quad));
    let likelihoodGradients = gradientBits(residualQuad(quad, means), parameterQuad(quad));
    for (var part = 4u * quad; part < min(PARTS, 4u * quad + 4u); part++) {
      results.mean[part] = fromBits(bitcast<u32>(means[part % 4u]) | poison);
      results.logNormalizerGradient[part] = fromBits(normalizerGradients[part % 4u] | poison);
      results.logLikelihoodGradient[part] = fromBits(likelihoodGradients[part % 4u] | poison);
    }
  }
  return results;
}
