// Checks a row of x and weighs it against the gaps. The importer supplies xBits(part) and gapQuad(quad).
#import lanes
#import normalizer

struct Composition {
  status: u32,
  // Σ gap × x, with x divided by its sum.
  meanGap: f32,
  onAbsentPart: bool,
}

var<private> inverseTotal: f32;
#if CLOSE
var<private> largestExponent: i32;
#endif
#if RESIDENT
var<private> residentAmounts: array<vec4f, ROW_QUADS>;
#endif

fn xQuad(quad: u32) -> vec4u {
  let at = clampedPartsOf(quad);
  let bits = vec4u(xBits(at.x), xBits(at.y), xBits(at.z), xBits(at.w));
  return select(bits, vec4u(), (bits == vec4u(SIGN_BIT)) | isPadding(quad));
}

fn amountsOf(bits: vec4u) -> vec4f {
#if CLOSE
  // Relative to the largest entry, so that neither huge nor subnormal rows lose their sum.
  let split = splitBits(bits);
  return bitcast<vec4f>(scaleToBits(split.mantissa, split.exponent - largestExponent));
#else
  return bitcast<vec4f>(min(vec4i(bits), bitcast<vec4i>(vec4f(2.0))));
#endif
}

// shareQuad works once this has run.
fn readComposition() -> Composition {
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
#if HAS_parameters
      let gaps = gapQuad(block * QUADS + quad);
#else
      let gaps = vec4f();
#endif
      let amounts = amountsOf(bits);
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
  inverseTotal = 1.0 / sums.x;
#if CLOSE
  let badSum = found.x == 0;
#else
  let badSum = abs(sums.x - 1.0) > SUM_TOLERANCE;
#endif
  let status = select(select(STATUS_valid, STATUS_badSum, badSum), STATUS_badX, u32(found.x) >= INFINITY_BITS);
  return Composition(status, sums.y * inverseTotal, found.y != 0);
}

fn shareQuad(quad: u32) -> vec4f {
#if RESIDENT
  return residentAmounts[quad] * inverseTotal;
#else
  return amountsOf(xQuad(quad)) * inverseTotal;
#endif
}

// x − mean, the gradient of the log-likelihood in the logits.
fn residualQuad(quad: u32, means: vec4f) -> vec4f {
  return select(shareQuad(quad) - means, vec4f(), isAbsentGap(gapQuad(quad)));
}

fn logLikelihoodBits(normalizer: Normalizer, composition: Composition) -> u32 {
  return select(bitcast<u32>(-composition.meanGap - normalizer.logAboveTop), NEGATIVE_INFINITY_BITS, composition.onAbsentPart);
}
