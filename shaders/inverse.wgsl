// Closes rows of shares, and finds the logits that have them as their mean. A part's depth is near 1 / mean, so
// adding 1 / target − 1 / mean to it gains half a digit a step.
#import view
#import x-source
#import composition
#import depths

struct View {
  x: vec2u,
  etaFromMean: vec2u,
  shares: vec2u,
  status: vec2u,
  idleRows: u32,
}

@group(0) @binding(3) var<storage, read_write> etaFromMean: array<u32>;
@group(0) @binding(4) var<storage, read_write> shares: array<u32>;

const MAX_STEPS = 32u;
const CLOSE_ENOUGH = 2e-6;

// After so many steps only rounding is left, which moves many tied parts to and fro together. The tolerance then
// rises, so that the search ends on one of its better steps.
const CONVERGING_STEPS = 12.0;
const RISE_A_STEP = 1e-6;

var<private> task: Task;

// Until the end, a row too long for the registers keeps its depths in the output.
#if RESIDENT
var<private> residentDepths: array<vec4f, ROW_QUADS>;
#endif

fn storeEta(quad: u32, bits: vec4u) {
  let parts = partsOf(quad);
  @unroll for (var i = 0u; i < 4; i++) {
    if ((parts[i] < PARTS) & stores(task)) {
#if WANTS_etaFromMean
      etaFromMean[startOf(view.etaFromMean, task.row) + parts[i]] = bits[i];
#endif
    }
  }
}

fn depthQuad(quad: u32) -> vec4f {
#if RESIDENT
  return residentDepths[quad];
#else
  var depths = vec4f(ABSENT_GAP);
#if WANTS_etaFromMean
  if (stores(task)) {
    let at = startOf(view.etaFromMean, task.row) + clampedPartsOf(quad);
    let bits = vec4u(etaFromMean[at.x], etaFromMean[at.y], etaFromMean[at.z], etaFromMean[at.w]);
    depths = select(bitcast<vec4f>(bits), depths, isPadding(quad));
  }
#endif
  return depths;
#endif
}

fn setDepths(quad: u32, depths: vec4f) {
#if RESIDENT
  residentDepths[quad] = depths;
#else
  storeEta(quad, bitcast<vec4u>(depths));
#endif
}

// Returns the row's status.
fn startDepths() -> u32 {
  var smallest = vec4f(1.0);
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let absent = xQuad(quad) == vec4u();
    smallest = min(smallest, select(shareQuad(quad), vec4f(1.0), absent));
    setDepths(quad, select(1.0 / max(shareQuad(quad), vec4f(1.0 / MAX_SPREAD)), vec4f(ABSENT_GAP), absent));
  }
  return select(STATUS_valid, STATUS_spread, minOverLanes(smallest) < SMALLEST_MEAN);
}

fn meansOrOne(quad: u32) -> vec4f {
  return select(meanQuad(quad), vec4f(1.0), isAbsentGap(gapQuad(quad)));
}

fn missesOf(quad: u32, means: vec4f) -> vec4f {
  let targets = select(shareQuad(quad), vec4f(1.0), isAbsentGap(gapQuad(quad)));
  return (means - targets) / targets;
}

struct Misses {
  worst: f32,
  // Σ (mean − target), which is rounding alone. Steps that chased it would put all of it on the top part.
  surplus: f32,
}

fn findMisses() -> Misses {
  var worst = vec4f();
  var surplus = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let means = meansOrOne(quad);
    let misses = missesOf(quad, means);
    worst = max(worst, abs(misses));
    surplus += misses * shareQuad(quad);
  }
  return Misses(-minOverLanes(-worst), sumOfFour(sumOverLanes(surplus)));
}

fn writeEta(statusOfShares: u32) -> u32 {
  let rowStatus = firstFault(statusOfShares, startDepths());
  // A finished row stands still, so that its result does not depend on its neighbours.
  var moves = rowStatus == STATUS_valid && !task.idle;
  for (var attempt = 0u; attempt < MAX_STEPS; attempt++) {
    solveDepths();
    let misses = findMisses();
    let far = misses.worst > max(CLOSE_ENOUGH, (f32(attempt) - CONVERGING_STEPS) * RISE_A_STEP);
    moves = moves && far;
    if (!anyRowWants(moves)) {
      break;
    }
    if (moves) {
      @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
        let means = meansOrOne(quad);
        setDepths(quad, gapQuad(quad) + (missesOf(quad, means) - misses.surplus) / means);
      }
    }
  }
  findLeastDepth();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let gaps = freshGapQuad(quad);
    let logits = select(bitcast<vec4u>(-min(gaps, vec4f(MAX_SPREAD))), vec4u(), gaps == vec4f());
    storeEta(quad, select(logits, vec4u(NEGATIVE_INFINITY_BITS), isAbsentGap(gaps)) | vec4u(poisonOf(rowStatus)));
  }
  return rowStatus;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  task = takeTask(invocation);
  xStart = startOf(view.x, task.row);
  var rowStatus = readComposition().status;
#if WANTS_etaFromMean
  rowStatus = writeEta(rowStatus);
#endif
#if WANTS_shares
  if (stores(task)) {
    @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
      let parts = partsOf(quad);
      let bits = bitcast<vec4u>(shareQuad(quad)) | vec4u(poisonOf(rowStatus));
      @unroll for (var i = 0u; i < 4; i++) {
        if (parts[i] < PARTS) {
          shares[startOf(view.shares, task.row) + parts[i]] = bits[i];
        }
      }
    }
  }
#endif
  writeStatus(task, rowStatus);
}
