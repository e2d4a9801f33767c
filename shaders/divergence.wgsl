// KL(p ‖ q), one value a row.
#import rows/access
#import contour/depths
#import contour/divergence

struct View {
  spans: Spans,
  idleRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read> q: array<u32>;
// eta_q − eta_p, where the host has subtracted float64 rows.
@group(0) @binding(3) var<storage, read> change: array<u32>;
@group(0) @binding(4) var<storage, read_write> status: Words_status;
@group(0) @binding(5) var<storage, read_write> klDivergence: Words_klDivergence;

// What the functions that the libraries call need to know of the row.
struct Progress {
  checksQ: bool,
  highests: vec2u,
  towardsQ: f32,
}

var<private> progress: Progress;
#if FEW_QUADS
// Longer rows would not fit in registers, so they are read again each time.
var<private> keptPairs: array<Pair, ROW_QUADS>;
#endif

fn parameterQuad(quad: u32) -> vec4u {
  if (progress.checksQ) {
    return loadQuad_q(task.row, quad, ABSENT_BITS);
  }
  return loadQuad_parameters(task.row, quad, ABSENT_BITS);
}

fn loadPair(quad: u32) -> Pair {
  let pBits = loadQuad_parameters(task.row, quad, ABSENT_BITS);
  var pair = pairOf(progress.highests, pBits, loadQuad_q(task.row, quad, ABSENT_BITS));
#if HAS_change
  pair.change = bitcast<vec4f>(loadQuad_change(task.row, quad, 0u));
#endif
  return pair;
}

fn pairQuad(quad: u32) -> Pair {
#if FEW_QUADS
  return keptPairs[quad];
#else
  return loadPair(quad);
#endif
}

fn depthQuad(quad: u32) -> vec4f {
  return depthsBetween(pairQuad(quad), progress.towardsQ);
}

fn solveBetween(towardsQ: f32, saddleGuess: f32) -> Quadrature {
  progress.towardsQ = towardsQ;
  // The depths of p and q themselves are gaps, whose least is 0.
  if (towardsQ > 0.0 && towardsQ < 1.0) {
    findLeastDepth();
  }
  keepGaps();
  var quadrature = integrate(saddleGuess);
  quadrature.logAboveTop -= leastDepth;
  return quadrature;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  let ofP = readExtremes();
  progress.checksQ = true;
  let ofQ = readExtremes();
  progress.highests = vec2u(ofP.highest, ofQ.highest);
#if FEW_QUADS
  @unroll for (var quad = 0u; quad < ROW_QUADS; quad++) {
    keptPairs[quad] = loadPair(quad);
  }
#endif
  let rowStatus = firstFault(ofP.status, ofQ.status);
  storeStatus(rowStatus);
  storeValue_klDivergence(divergenceBits(vec2f(guessSaddle(ofP), guessSaddle(ofQ))), rowStatus);
}
