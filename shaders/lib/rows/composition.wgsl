// Checks a row of x, closes it, and weighs it against the gaps.
// Needs from its importer: xBitsQuad(quad), with 0 for padding, and gapQuad(quad).
#import rows/lanes
#import contour/normalizer

struct Composition {
  status: u32,
  // Σ gap × x, with x divided by its sum.
  meanGap: f32,
  onAbsentPart: bool,
  // A share is x × 2^−largestExponent × inverseTotal.
  largestExponent: i32,
  inverseTotal: f32,
}

#if RESIDENT
var<private> residentAmounts: array<vec4f, ROW_QUADS>;
#endif

// With −0 as 0.
fn xQuad(quad: u32) -> vec4u {
  let bits = xBitsQuad(quad);
  return select(bits, vec4u(), bits == vec4u(SIGN_BIT));
}

fn amountsOf(bits: vec4u, largestExponent: i32) -> vec4f {
#if CLOSE
  // Relative to the largest entry, so that neither huge nor subnormal rows lose their sum.
  let split = splitBits(bits);
  return bitcast<vec4f>(scaleToBits(split.mantissa, split.exponent - largestExponent));
#else
  return bitcast<vec4f>(min(vec4i(bits), bitcast<vec4i>(vec4f(2.0))));
#endif
}

// `weighed`: whether the row has gaps, and the caller wants meanGap and onAbsentPart.
fn readComposition(weighed: bool) -> Composition {
  var largestExponent = 0;
#if CLOSE
  var keys = vec4i();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      keys = max(keys, vec4i(xQuad(block * QUADS + quad)));
    }
  }
  largestExponent = splitBits(vec4u(u32(maxOverLanes(vec2i(maxOfFour(keys))).x))).exponent.x;
#endif
  var largest = vec4i();
  var signs = vec4u();
  var onAbsent = vec4u();
  var sums = vec4f();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    var amountSums = vec4f();
    var gapSums = vec4f();
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let bits = xQuad(block * QUADS + quad);
      let gaps = select(vec4f(), gapQuad(block * QUADS + quad), weighed);
      let amounts = amountsOf(bits, largestExponent);
      largest = max(largest, vec4i(bits));
      signs |= bits;
      onAbsent |= select(vec4u(), bits, isAbsentGap(gaps));
      amountSums += amounts;
      gapSums += amounts * select(gaps, vec4f(), isAbsentGap(gaps));
#if RESIDENT
      residentAmounts[block * QUADS + quad] = amounts;
#endif
    }
    sums += vec4f(sumOfFour(amountSums), sumOfFour(gapSums), 0.0, 0.0);
  }
  sums = sumOverLanes(sums);
  // A negative number counts as infinite.
  largest = select(largest, vec4i(vec4u(INFINITY_BITS)), signs >= vec4u(SIGN_BIT));
  let found = maxOverLanes(vec2i(maxOfFour(largest), maxOfFour(vec4i(onAbsent))));
  let inverseTotal = 1.0 / sums.x;
#if CLOSE
  let badSum = found.x == 0;
#else
  let badSum = abs(sums.x - 1.0) > SUM_TOLERANCE;
#endif
  let rowStatus = select(select(STATUS_valid, STATUS_badSum, badSum), STATUS_badX, u32(found.x) >= INFINITY_BITS);
  return Composition(rowStatus, sums.y * inverseTotal, found.y != 0, largestExponent, inverseTotal);
}

fn shareQuad(composition: Composition, quad: u32) -> vec4f {
#if RESIDENT
  return residentAmounts[quad] * composition.inverseTotal;
#else
  return amountsOf(xQuad(quad), composition.largestExponent) * composition.inverseTotal;
#endif
}

// As shareQuad, but a share that underflows stays above 0, as its part is present.
fn presentShareBits(composition: Composition, quad: u32) -> vec4u {
  let least = select(vec4i(SMALLEST_NORMAL_BITS), vec4i(), xQuad(quad) == vec4u());
  return vec4u(max(bitcast<vec4i>(shareQuad(composition, quad)), least));
}

// x − mean, the gradient of the log-likelihood in the logits.
fn residualQuad(composition: Composition, quad: u32, means: vec4f) -> vec4f {
  return select(shareQuad(composition, quad) - means, vec4f(), isAbsentGap(gapQuad(quad)));
}

fn logLikelihoodBits(normalizer: Normalizer, composition: Composition) -> u32 {
  let density = -composition.meanGap - normalizer.logAboveTop;
  return select(bitcast<u32>(density), NEGATIVE_INFINITY_BITS, composition.onAbsentPart);
}
