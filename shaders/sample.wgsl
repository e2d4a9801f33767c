// Exact draws, one a row of results.
#import rows/draws
#import contour/gaps
#import contour/rejection

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read_write> status: Words_status;
@group(0) @binding(3) var<storage, read_write> sample: Words_sample;

var<private> draw: Draw;

fn parameterQuad(quad: u32) -> vec4u {
  return loadQuad_parameters(draw.parameterRow, quad, ABSENT_BITS);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  draw = ownDraw();
  let extremes = readGaps();
  let wanted = extremes.status == STATUS_valid && !task.idle;
  let attempt = findAttempt(draw.key, draw.index, guessSaddle(extremes), wanted);
  let rowStatus = firstFault(extremes.status, select(STATUS_noDraw, STATUS_valid, attempt.accepted));
  storeStatus(rowStatus);
  var state = attempt.state;
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    storeQuad_sample(quad, bitcast<vec4u>(drawnQuad(attempt, &state, quad)), rowStatus);
  }
}
