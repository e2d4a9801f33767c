// Places the contour near the saddle point of the integrand, where its terms do not cancel.
// Needs from its importer: gapQuad(quad).
#import rows/lanes
#import contour/terms

// Valid rows take about ten steps at most. The cap ends the search on invalid ones.
const MAX_SADDLE_STEPS = 32u;

struct Saddle {
  shift: f32,
  // 1 / √Σw² and Σw³ / (Σw²)^1.5 there.
  width: f32,
  skew: f32,
}

// Σw, Σw² and Σw³.
fn powerSums(shift: f32) -> vec4f {
  var first = vec4f();
  var second = vec4f();
  var third = vec4f();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let weights = weightsAt(shift, gapQuad(block * QUADS + quad));
      let squares = weights * weights;
      first += weights;
      second += squares;
      third += squares * weights;
    }
  }
  return sumOverLanes(vec4f(sumOfFour(first), sumOfFour(second), sumOfFour(third), 0.0));
}

// The saddle of the row that has the same top part, Σw and Σw², and all its other parts tied. It is never past the true one.
fn betterShift(shift: f32, sums: vec4f) -> f32 {
  let rest = sums.x - 1.0 / shift;
  // A little too large, so that rounding, which may be 2.5 units in each division, cannot make it 0.
  let span = rest / (1.000004 * sums.y - 1.0 / (shift * shift));
  let half = 0.5 * (rest * span - max(span - shift, 0.0) - 1.0);
  return 1.0 + half + sqrt(half * half + rest * span);
}

fn findSaddle(firstGuess: f32) -> Saddle {
  var guess = firstGuess;
  var saddle = Saddle();
  for (var attempt = 0u; attempt < MAX_SADDLE_STEPS; attempt++) {
    let sums = powerSums(guess);
    let width = inverseSqrt(sums.y);
    let skew = sums.z * width / sums.y;
    // In widths. Newton's step on 1 / Σw needs no check once it is short.
    let miss = (sums.x - 1.0) * width;
    saddle = Saddle(guess + sums.x * miss * width, width + sums.x * miss * skew * width, skew);
    let far = abs(miss) * (skew + LEAST_SKEW) > SADDLE_TOLERANCE;
    if (!anyRowWants(far)) {
      break;
    }
    guess = select(guess, betterShift(guess, sums), far);
  }
  return saddle;
}

fn placeContour(saddleGuess: f32) -> Contour {
#if RIGID_RULE
  return Contour(RULE_SHIFT * powerSums(TRIAL_SHIFT).x, 0.0, vec2f());
#else
  let saddle = findSaddle(saddleGuess);
  let risePerWidth = RULE_RISE.x + RULE_RISE.y * saddle.skew;
  // A whole number of 256ths makes the nodes' imaginary parts, and so their phases, exact. A division
  // would not be exact.
  let rise = round(256.0 * risePerWidth * saddle.width) * 0x1p-8f;
  // The weights are multiples of the width, so its error would be that of Z.
  let width = rise * refinedReciprocal(risePerWidth);
  return Contour(saddle.shift + CENTRE * width, rise, vec2f(width, width * saddle.skew));
#endif
}

// Where the search for a similar row's saddle can start.
fn saddleNear(contour: Contour) -> f32 {
#if RIGID_RULE
  return 1.0;
#else
  return max(1.0, contour.shift - CENTRE * contour.scales.x);
#endif
}
