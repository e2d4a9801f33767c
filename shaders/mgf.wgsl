// log E exp(t·x) = log Z(eta + t) − log Z(eta).
#import rows/access
#import rows/parameters
#import rows/vector
#import contour/depths

struct View {
  spans: Spans,
  idleRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read> vector: array<u32>;
@group(0) @binding(3) var<storage, read_write> status: Words_status;
@group(0) @binding(4) var<storage, read_write> logMgf: Words_logMgf;

var<private> highestBits: u32;
var<private> tilted: bool;

fn parameterQuad(quad: u32) -> vec4u {
  return loadQuad_parameters(task.row, quad, ABSENT_BITS);
}

fn vectorBitsQuad(quad: u32) -> vec4u {
  return loadQuad_vector(task.row, quad, 0u);
}

fn depthQuad(quad: u32) -> vec4f {
  let bits = parameterQuad(quad);
  let gaps = gapsOf(highestBits, bits);
  let t = vectorQuad(quad);
#if NARROWED
  // The host has added t in float64, and sends the depths in its place.
  let depths = t;
#elif LAMBDA
  let depths = gaps - t;
#else
  // Of the three terms, the two that cancel most are added first. The fences keep that order.
  let top = topLogit(highestBits);
  let logits = bitcast<vec4f>(bits);
  let raised = fenced(logits + t);
  let lowered = fenced(top - t);
  let byLogits = select(fenced(gaps) - t, top - raised, abs(raised) < gaps);
  let depths = select(byLogits, lowered - logits, abs(lowered) < min(gaps, abs(raised)));
#endif
  return select(gaps, depths, vec4(tilted) & !isAbsentGap(gaps));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  let extremes = readExtremes();
  highestBits = extremes.highest;
  let rowStatus = firstFault(extremes.status, readVector().status);
  // One loop for both rows, so that the solver is compiled once.
  var change = vec2f();
  var saddle = guessSaddle(extremes);
  for (var side = 0u; side < 2u; side++) {
    tilted = side == 1u;
    let quadrature = solveDepths(saddle);
    saddle = saddleNear(quadrature.contour);
    change = vec2f(quadrature.logAboveTop, -leastDepth) - change;
  }
  storeStatus(rowStatus);
  storeValue_logMgf(bitcast<u32>(change.x + change.y), rowStatus);
}
