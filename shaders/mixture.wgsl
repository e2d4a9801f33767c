// Each row of x against every row that summarise.wgsl solved, with the pairs' terms reduced as they are made.
#import rows/access
#import rows/composition
#import contour/solved-before

struct View {
  spans: Spans,
  idleRows: u32,
  parameterRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> summaries: Summaries;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read> logPrior: array<u32>;
@group(0) @binding(4) var<storage, read_write> status: Words_status;
@group(0) @binding(5) var<storage, read_write> logMixture: Words_logMixture;
@group(0) @binding(6) var<storage, read_write> bestComponent: Words_bestComponent;

// Stands for a term of −Infinity. Real ones are above −2 MAX_SPREAD.
const IMPOSSIBLE = -1e36;

// The terms are added in runs of so many, as one long sum would lose its digits.
const RUN = 256u;

var<private> component: u32;

fn summaryRow() -> u32 {
  return component;
}

fn xBitsQuad(quad: u32) -> vec4u {
  return loadQuad_x(task.row, quad, 0u);
}

// Σ exp(term) = exp(largest) × sum.
struct Terms {
  largest: f32,
  sum: f32,
  // The first component with the largest term.
  best: u32,
}

fn joined(earlier: Terms, later: Terms) -> Terms {
  let ratio = exp(max(-abs(later.largest - earlier.largest), -80.0));
  let rises = later.largest > earlier.largest;
  let sum = select(earlier.sum + ratio * later.sum, later.sum + ratio * earlier.sum, rises);
  return Terms(max(earlier.largest, later.largest), sum, select(earlier.best, later.best, rises));
}

fn priorBits() -> u32 {
#if HAS_logPrior
  return read_logPrior(component, 0u);
#else
  return 0u;
#endif
}

fn statusOfComponent(normalizer: Normalizer) -> u32 {
  let bad = priorBits() != NEGATIVE_INFINITY_BITS && (priorBits() & ~SIGN_BIT) > bitcast<u32>(f32(MAX_SPREAD));
  return firstFault(normalizer.status, select(STATUS_valid, STATUS_badVector, bad));
}

// logPrior + logLikelihood
fn termOfComponent(normalizer: Normalizer, shares: ptr<function, array<vec4f, ROW_QUADS>>) -> f32 {
  var sums = vec4f();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    var meanGaps = vec4f();
    var onAbsent = vec4f();
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let gaps = gapQuad(block * QUADS + quad);
      let own = (*shares)[block * QUADS + quad];
      meanGaps += gaps * own;
      onAbsent += select(vec4f(), own, isAbsentGap(gaps));
    }
    sums += vec4f(sumOfFour(meanGaps), sumOfFour(onAbsent), 0.0, 0.0);
  }
  sums = sumOverLanes(sums);
  let logLikelihood = fenced(vec4f(-sums.x - normalizer.logAboveTop)).x;
  let excluded = priorBits() == NEGATIVE_INFINITY_BITS;
  return select(bitcast<f32>(select(priorBits(), 0u, excluded)) + logLikelihood, IMPOSSIBLE, excluded || sums.y > 0.0);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  let composition = readComposition(false);
  var shares = array<vec4f, ROW_QUADS>();
  @unroll(RESIDENT) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    shares[quad] = bitcast<vec4f>(presentShareBits(composition, quad));
  }
  var parameterStatus = STATUS_valid;
  var terms = Terms(IMPOSSIBLE, 0.0, 0u);
  for (var first = 0u; first < view.parameterRows; first += RUN) {
    var run = Terms(IMPOSSIBLE, 0.0, 0u);
    let end = min(first + RUN, view.parameterRows);
    for (var next = first; next < end; next++) {
      component = next;
      let normalizer = solveRow().normalizer;
      parameterStatus = firstFault(parameterStatus, statusOfComponent(normalizer));
      run = joined(run, Terms(termOfComponent(normalizer, &shares), 1.0, next));
    }
    terms = joined(terms, run);
  }
  let rowStatus = firstFault(parameterStatus, composition.status);
  storeStatus(rowStatus);
#if HAS_logMixture
  let bits = bitcast<u32>(terms.largest + logScaled(terms.sum, 0));
  storeValue_logMixture(select(bits, NEGATIVE_INFINITY_BITS, terms.largest <= IMPOSSIBLE), rowStatus);
#endif
#if HAS_bestComponent
  storeValue_bestComponent(select(0xffffffffu, terms.best, rowStatus == STATUS_valid), rowStatus);
#endif
}
