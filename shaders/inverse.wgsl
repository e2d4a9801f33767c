// Closes rows of shares, and finds the logits that have them as their mean. A part's depth is near 1 / mean, so
// adding 1 / target − 1 / mean to it gains half a digit a step.
#import rows/access
#import rows/composition
#import contour/depths

struct View {
  spans: Spans,
  idleRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> x: array<u32>;
@group(0) @binding(2) var<storage, read_write> status: Words_status;
@group(0) @binding(3) var<storage, read_write> etaFromMean: Words_etaFromMean;
@group(0) @binding(4) var<storage, read_write> shares: Words_shares;

const MAX_STEPS = 32u;
const CLOSE_ENOUGH = 2e-6;

// After so many steps only rounding is left, which moves many tied parts to and fro together. The tolerance then
// rises, so that the search ends on one of its better steps.
const CONVERGING_STEPS = 12.0;
const RISE_A_STEP = 1e-6;

var<private> depths: array<vec4f, ROW_QUADS>;

fn xBitsQuad(quad: u32) -> vec4u {
  return loadQuad_x(task.row, quad, 0u);
}

fn depthQuad(quad: u32) -> vec4f {
  return depths[quad];
}

// A smaller mean than SMALLEST_MEAN gets the lowest logit that a row may have.
fn targetQuad(composition: Composition, quad: u32) -> vec4f {
  return max(shareQuad(composition, quad), vec4f(SMALLEST_MEAN));
}

// Returns the smallest share of a present part.
fn startDepths(composition: Composition) -> f32 {
  var smallest = vec4f(1.0);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let absent = xQuad(quad) == vec4u();
    smallest = min(smallest, select(shareQuad(composition, quad), vec4f(1.0), absent));
    depths[quad] = select(1.0 / targetQuad(composition, quad), vec4f(ABSENT_GAP), absent);
  }
  return minOverLanes(smallest);
}

fn meansOrOne(quadrature: Quadrature, quad: u32) -> vec4f {
  return select(meanQuad(quadrature, quad), vec4f(1.0), isAbsentGap(gapQuad(quad)));
}

fn missesOf(composition: Composition, quad: u32, means: vec4f) -> vec4f {
  let targets = select(targetQuad(composition, quad), vec4f(1.0), isAbsentGap(gapQuad(quad)));
  return (means - targets) / targets;
}

struct Misses {
  worst: f32,
  // Σ (mean − target), which is rounding alone. Steps that chased it would put all of it on the top part.
  surplus: f32,
}

fn findMisses(composition: Composition, quadrature: Quadrature) -> Misses {
  var worst = vec4f();
  var surplus = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let misses = missesOf(composition, quad, meansOrOne(quadrature, quad));
    worst = max(worst, abs(misses));
    surplus += misses * shareQuad(composition, quad);
  }
  return Misses(-minOverLanes(-worst), sumOfFour(sumOverLanes(surplus)));
}

fn findDepths(composition: Composition, wanted: bool) {
  // A finished row stands still, so that its result does not depend on its neighbours.
  var moves = wanted;
  var saddle = 1.0;
  for (var attempt = 0u; attempt < MAX_STEPS; attempt++) {
    let quadrature = solveDepths(saddle);
    saddle = saddleNear(quadrature.contour);
    let misses = findMisses(composition, quadrature);
    moves = moves && misses.worst > max(CLOSE_ENOUGH, (f32(attempt) - CONVERGING_STEPS) * RISE_A_STEP);
    if (!anyRowWants(moves)) {
      break;
    }
    if (moves) {
      @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
        let means = meansOrOne(quadrature, quad);
        depths[quad] = gapQuad(quad) + (missesOf(composition, quad, means) - misses.surplus) / means;
      }
    }
  }
  findLeastDepth();
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  if (mayLeave()) {
    return;
  }
  let composition = readComposition(false);
  var rowStatus = composition.status;
#if HAS_etaFromMean
  let tiny = startDepths(composition) < SMALLEST_MEAN;
  rowStatus = firstFault(rowStatus, select(STATUS_valid, STATUS_spread, tiny && !RAISES_TINY_MEANS));
  findDepths(composition, rowStatus == STATUS_valid && !task.idle);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let gaps = freshGapQuad(quad);
    let logits = select(bitcast<vec4u>(-min(gaps, vec4f(MAX_SPREAD))), vec4u(), gaps == vec4f());
    storeQuad_etaFromMean(quad, select(logits, vec4u(NEGATIVE_INFINITY_BITS), isAbsentGap(gaps)), rowStatus);
  }
#endif
#if HAS_shares
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    storeQuad_shares(quad, presentShareBits(composition, quad), rowStatus);
  }
#endif
  storeStatus(rowStatus);
}
