// KL(p ‖ q) = log Z_q − log Z_p − δ·mean_p, with δ = eta_q − eta_p. That cancels for near rows, where it is taken as
// ½ δᵀ Σ δ instead, with Σ the covariance a third of the way from p to q, which is right to third order.
#import view
#import extremes
#import depths
#import moments
#import near

struct View {
  parameters: vec2u,
  q: vec2u,
  vector: vec2u,
  klDivergence: vec2u,
  status: vec2u,
  idleRows: u32,
}

@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read> q: array<u32>;
@group(0) @binding(3) var<storage, read_write> klDivergence: array<u32>;
#if HAS_vector
#import vector
#endif

var<private> starts: vec2u;
var<private> highests: vec2u;
var<private> readsQ: bool;
// How far from p towards q the row being solved lies.
var<private> towardsQ: f32;
var<private> topChange: f32;

fn parameterBits(part: u32) -> u32 {
  if (readsQ) {
    return q[starts.y + part];
  }
  return parameters[starts.x + part];
}

struct Both {
  p: vec4f,
  q: vec4f,
  // δ, less a constant.
  change: vec4f,
}

fn readBoth(quad: u32) -> Both {
  readsQ = false;
  let pBits = parameterQuad(quad);
  readsQ = true;
  let qBits = parameterQuad(quad);
  let pGaps = gapsOf(highests.x, pBits);
  let qGaps = gapsOf(highests.y, qBits);
#if HAS_vector
  // The host has subtracted float64 rows.
  let change = vectorQuad(quad);
#else
  // Near logits subtract exactly, while each gap has been rounded.
  let direct = logitChange(pBits, qBits);
  let topsDirect = logitChange(vec4u(highests.x), vec4u(highests.y));
  let change = select(pGaps - qGaps, direct - topsDirect, abs(direct) <= pGaps + GAP_NOISE);
#endif
  return Both(pGaps, qGaps, select(change, vec4f(), isAbsentGap(pGaps)));
}

// Longer rows would not fit the registers, so they are read again each time.
var<private> shortRow: array<Both, 4>;

fn bothOf(quad: u32) -> Both {
  if (ROW_QUADS <= 4u) {
    return shortRow[quad];
  }
  return readBoth(quad);
}

fn depthQuad(quad: u32) -> vec4f {
  let both = bothOf(quad);
  return select((1.0 - towardsQ) * both.p + towardsQ * both.q, vec4f(ABSENT_GAP), isAbsentGap(both.p));
}

fn centredVectorQuad(topPart: u32, quad: u32) -> vec4f {
  return bothOf(quad).change - topChange;
}

// δ·mean, the mean gap, and the number of parts that only one of the rows has.
fn meanSums() -> vec4f {
  var sums = vec4f();
  @unroll(FEW_QUADS) for (var block = 0u; block < BLOCKS; block++) {
    var blockSums = vec4f();
    @unroll(FEW_QUADS) for (var step = 0u; step < QUADS; step++) {
      let quad = block * QUADS + step;
      let both = bothOf(quad);
      let means = meanQuad(quad);
      let differing = select(vec4f(), vec4f(1.0), isAbsentGap(both.p) != isAbsentGap(both.q));
      blockSums += vec4f(dot(means, both.change), dot(means, gapQuad(quad)), sumOfFour(differing), 0.0);
    }
    sums += blockSums;
  }
  return sumOverLanes(sums);
}

fn varianceOfChange() -> f32 {
  let topPart = findTopPart();
  var atTop = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    atTop += select(vec4f(), bothOf(quad).change, partsOf(quad) == vec4u(topPart));
  }
  topChange = sumOfFour(sumOverLanes(atTop));
  let crossed = crossOfRow(topPart, true);
  var sums = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let changes = centredVectorQuad(topPart, quad);
    sums += changes * productsAt(crossed, weightQuad(quad), changes);
  }
  return sumOfFour(sumOverLanes(sums));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let task = takeTask(invocation);
  starts = vec2u(startOf(view.parameters, task.row), startOf(view.q, task.row));
#if HAS_vector
  vectorStart = startOf(view.vector, task.row);
#endif
  var rowStatus = STATUS_valid;
  for (var side = 0u; side < 2u; side++) {
    readsQ = side == 1u;
    let extremes = readExtremes();
    highests[side] = extremes.highest;
    rowStatus = firstFault(rowStatus, extremes.status);
  }
  @unroll for (var quad = 0u; quad < 4; quad++) {
    shortRow[quad] = readBoth(quad);
  }

  // One loop for q, p and the row between them, so that the solver is compiled once.
  var divergence = 0.0;
  var near = false;
  var differ = false;
  for (var stage = 0u; stage < 3u; stage++) {
    towardsQ = vec3f(1.0, 0.0, 1.0 / 3.0)[stage];
    let logZ = solveDepths() - leastDepth;
    if (stage == 0u) {
      divergence = logZ;
    } else if (stage == 1u) {
      let sums = meanSums();
      divergence = divergence - logZ - sums.x;
      differ = sums.z > 0.0;
      near = !differ && isNear(divergence, max(abs(logZ), sums.y));
      if (!anyRowWants(near)) {
        break;
      }
    } else {
      divergence = select(divergence, 0.5 * varianceOfChange(), near);
    }
  }
  writeStatus(task, rowStatus);
  if (leadsRow(task)) {
    let bits = select(bitcast<u32>(max(divergence, 0.0)) & ~SIGN_BIT, INFINITY_BITS, differ);
    klDivergence[startOf(view.klDivergence, task.row)] = bits | poisonOf(rowStatus);
  }
}
