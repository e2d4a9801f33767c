// Solves a row of parameters. contour/solved-before has the same functions for a row that was solved earlier.
// Needs from its importer: parameterQuad(quad).
#import contour/gaps
#import contour/integral
#import contour/solution

fn solveRow() -> Solution {
  let extremes = readGaps();
  let quadrature = integrate(guessSaddle(extremes));
  let normalizer = Normalizer(extremes.status, topLogit(extremes.highest), quadrature.logAboveTop);
  return Solution(normalizer, extremes.highest, quadrature);
}
