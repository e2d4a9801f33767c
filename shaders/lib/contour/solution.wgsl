#import contour/terms

// All that the outputs need of a row's parameters, besides its gaps.
struct Solution {
  normalizer: Normalizer,
  // The bits of the largest parameter.
  highest: u32,
  quadrature: Quadrature,
}
