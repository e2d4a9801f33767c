// The one function of library.wgsl that needs the longer rule for second moments, and so a solver of its own.
#import rows/given
#import contour/integral
#import contour/moments

// contour/moments needs this for covariance products, which are not made here.
fn vectorQuad(quad: u32) -> vec4f {
  return vec4f();
}

fn cc_variance(parameters: Row) -> Row {
  let extremes = readGiven(parameters);
  let quadrature = integrate(guessSaddle(extremes));
  let topPart = findTopPart();
  let ofTop = topVariance(quadrature, topPart);
  var row = Row();
  for (var quad = 0u; quad < ROW_QUADS; quad++) {
    putQuad(&row, quad, bitcast<vec4u>(varianceQuad(quadrature, quad, topPart, ofTop)), extremes.status);
  }
  return row;
}
