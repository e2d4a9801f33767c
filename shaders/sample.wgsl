// Exact draws by rejection, from independent exponentials y whose means are the weights w at the saddle.
// If the top part is heavy, it takes what the others leave of 1. Otherwise y is divided by its sum.
#import draw-view
#import source
#import gaps
#import saddle
#import top-part

// xoshiro128+ (Blackman and Vigna), at a third of Threefry's cost a word. Each thread of each draw seeds its own.
var<private> state: vec4u;

fn nextWord() -> u32 {
  let word = state.x + state.w;
  let mixed = state.zw ^ state.xy;
  state = vec4u(state.xy ^ mixed.yx, mixed.x ^ (state.y << 9u), (mixed.y << 11u) | (mixed.y >> 21u));
  return word;
}

// Of mean 1, and 0 for absent parts and for `leftOut`.
fn exponentialQuad(quad: u32, leftOut: u32) -> vec4f {
  let split = splitNormal(uniformsOf(vec4u(nextWord(), nextWord(), nextWord(), nextWord())));
  let exponentials = -(vec4f(split.exponent) * LN_2 + logOfMantissa(split.mantissa));
  return select(exponentials, vec4f(), isAbsentGap(gapQuad(quad)) | (partsOf(quad) == vec4u(leftOut)));
}

// z − log(1 + z), by a series where that would cancel.
fn shortfall(z: f32) -> f32 {
  let q = z / (2.0 + z);
  let y = q * q;
  let series = z * q - 2.0 * q * y * (1.0 / 3.0 + y * (1.0 / 5.0 + y * (1.0 / 7.0 + y * (1.0 / 9.0))));
  return select(z - logScaled(max(1.0 + z, 1e-30), 0), series, abs(z) < 0.3);
}

fn countPresent() -> f32 {
  var present = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    present += select(vec4f(1.0), vec4f(), isAbsentGap(gapQuad(quad)));
  }
  return sumOfFour(sumOverLanes(present));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let task = takeTask(invocation);
  let draw = drawOf(task.row);
  parameterStart = startOf(view.parameters, draw.parameterRow);
  let rowStatus = readGaps();
  let shift = findSaddle().shift;
  let present = countPresent();
  // Where the two ways accept equally often, by Stirling's formula.
  let heavyTop = 6.2831853 * shift * shift < present - 1.0 / 6.0;
  let leftOut = select(PARTS, findTopPart(), heavyTop);

  var pending = rowStatus == STATUS_valid && !task.idle;
  state = threefry(draw.key, vec4u(lane(), 0u, draw.index, 0u));
  var accepted = state;
  var total = 1.0;
  while (anyRowWants(pending)) {
    let start = state;
    var sums = vec4f();
    @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
      var plain = vec4f();
      var weighted = vec4f();
      @unroll for (var quad = 0u; quad < QUADS; quad++) {
        let exponentials = exponentialQuad(block * QUADS + quad, leftOut);
        plain += exponentials;
        weighted += exponentials * weightsAt(shift, gapQuad(block * QUADS + quad));
      }
      sums += vec4f(sumOfFour(plain), sumOfFour(weighted), 0.0, 0.0);
    }
    sums.z = select(0.0, uniformsOf(vec4u(nextWord())).x, lane() == 0u);
    sums = sumOverLanes(sums);
    // Minus the log of the probability of acceptance.
    let cost = select(present * shortfall(sums.x / (sums.y * present) - 1.0), shift * (1.0 - sums.y), heavyTop);
    let allowance = -log(sums.z);
    if (pending && cost <= allowance && (!heavyTop || sums.y <= 1.0)) {
      pending = false;
      accepted = start;
      total = sums.y;
    }
  }

  writeStatus(task, rowStatus);
  // The accepted attempt is drawn again, which costs less than keeping every attempt.
  state = accepted;
  if (stores(task)) {
    @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
      let parts = partsOf(quad);
      let y = exponentialQuad(quad, leftOut) * weightsAt(shift, gapQuad(quad));
      let shares = select(min(y / select(total, 1.0, heavyTop), vec4f(1.0)), vec4f(1.0 - total), parts == vec4u(leftOut));
      @unroll for (var i = 0u; i < 4; i++) {
        if (parts[i] < PARTS) {
          sample[startOf(view.sample, task.row) + parts[i]] = bitcast<u32>(shares[i]) | poisonOf(rowStatus);
        }
      }
    }
  }
}
