// Exact draws by rejection, from independent exponentials y whose means are the weights w at the saddle.
// If the top part is heavy, it takes what the others leave of 1. Otherwise y is divided by its sum.
// Needs from its importer: gapQuad(quad).
#import contour/saddle
#import contour/top-part
#import math/random

// At least 4% of the attempts are accepted, so a valid row fails this many with a chance below 1e-36.
const MAX_ATTEMPTS = 2048u;

// The accepted attempt is drawn again from its first state, which costs less than keeping every attempt.
struct Attempt {
  accepted: bool,
  state: vec4u,
  shift: f32,
  // The heavy top part, or else PARTS.
  leftOut: u32,
  // Σ y
  total: f32,
}

// Of mean 1, and 0 for absent parts and for `leftOut`.
fn exponentialQuad(state: ptr<function, vec4u>, quad: u32, leftOut: u32) -> vec4f {
  let split = splitNormal(uniformsOf(vec4u(nextWord(state), nextWord(state), nextWord(state), nextWord(state))));
  let exponentials = -(vec4f(split.exponent) * LN_2 + logOfMantissa(split.mantissa));
  return select(exponentials, vec4f(), isAbsentGap(gapQuad(quad)) | (partsOf(quad) == vec4u(leftOut)));
}

// z − log(1 + z), by a series where that would cancel.
fn shortfall(z: f32) -> f32 {
  let ratio = z / (2.0 + z);
  let y = ratio * ratio;
  let series = z * ratio - 2.0 * ratio * y * (1.0 / 3.0 + y * (1.0 / 5.0 + y * (1.0 / 7.0 + y * (1.0 / 9.0))));
  return select(z - logScaled(max(1.0 + z, 1e-30), 0), series, abs(z) < 0.3);
}

fn countPresent() -> f32 {
  var present = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    present += select(vec4f(1.0), vec4f(), isAbsentGap(gapQuad(quad)));
  }
  return sumOfFour(sumOverLanes(present));
}

// Makes no attempt unless `wanted`. Each thread of each draw seeds a generator of its own.
fn findAttempt(key: vec4u, index: u32, saddleGuess: f32, wanted: bool) -> Attempt {
  let shift = findSaddle(saddleGuess).shift;
  let present = countPresent();
  // Where the two ways accept equally often, by Stirling's formula.
  let heavyTop = 6.2831853 * shift * shift < present - 1.0 / 6.0;
  var state = threefry(key, vec4u(lane(), 0u, index, 0u));
  var found = Attempt(false, state, shift, select(PARTS, findTopPart(), heavyTop), 1.0);
  for (var attempt = 0u; attempt < MAX_ATTEMPTS; attempt++) {
    let start = state;
    var sums = vec4f();
    @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
      var plain = vec4f();
      var weighted = vec4f();
      @unroll for (var quad = 0u; quad < QUADS; quad++) {
        let exponentials = exponentialQuad(&state, block * QUADS + quad, found.leftOut);
        plain += exponentials;
        weighted += exponentials * weightsAt(shift, gapQuad(block * QUADS + quad));
      }
      sums += vec4f(sumOfFour(plain), sumOfFour(weighted), 0.0, 0.0);
    }
    sums.z = select(0.0, uniformsOf(vec4u(nextWord(&state))).x, lane() == 0u);
    sums = sumOverLanes(sums);
    // Minus the log of the probability of acceptance.
    let cost = select(present * shortfall(sums.x / (sums.y * present) - 1.0), shift * (1.0 - sums.y), heavyTop);
    let allowance = -log(sums.z);
    if (wanted && !found.accepted && cost <= allowance && (!heavyTop || sums.y <= 1.0)) {
      found = Attempt(true, start, shift, found.leftOut, sums.y);
    }
    if (!anyRowWants(wanted && !found.accepted)) {
      break;
    }
  }
  return found;
}

// The draw's shares. Call it for each quad in order, with a state that starts as the attempt's.
fn drawnQuad(attempt: Attempt, state: ptr<function, vec4u>, quad: u32) -> vec4f {
  let y = exponentialQuad(state, quad, attempt.leftOut) * weightsAt(attempt.shift, gapQuad(quad));
  let shares = select(min(y / attempt.total, vec4f(1.0)), y, attempt.leftOut < PARTS);
  // Exactly 1 for a part that is alone, whatever the division's rounding.
  let whole = select(shares, vec4f(1.0), (y == vec4f(attempt.total)) & vec4(attempt.leftOut == PARTS));
  return select(whole, vec4f(1.0 - attempt.total), partsOf(quad) == vec4u(attempt.leftOut));
}
