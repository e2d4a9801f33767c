// Solves rows of parameters once, for other kernels to use against many rows.
#import rows/access
#import contour/solve
#import contour/summary

struct View {
  spans: Spans,
  idleRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read_write> summaries: array<vec4u>;

fn parameterQuad(quad: u32) -> vec4u {
  return loadQuad_parameters(task.row, quad, ABSENT_BITS);
}

fn store(entry: u32, bits: vec4u) {
  summaries[task.row * SUMMARY_ENTRIES + entry] = bits;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  let solution = solveRow();
  let quadrature = solution.quadrature;
  if (task.idle) {
    return;
  }
  if (leadsRow()) {
    let normalizer = solution.normalizer;
    let logs = bitcast<vec2u>(vec2f(normalizer.top, normalizer.logAboveTop));
    store(SUMMARY_HEADER, vec4u(normalizer.status, solution.highest, logs));
#if SECOND_ORDER
    let contour = quadrature.contour;
    store(SUMMARY_CONTOUR, bitcast<vec4u>(vec4f(contour.shift, contour.rise, contour.scales)));
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      store(SUMMARY_TERMS + 2u * n, bitcast<vec4u>(quadrature.terms[n].re));
      store(SUMMARY_TERMS + 2u * n + 1u, bitcast<vec4u>(quadrature.terms[n].im));
    }
#endif
  }
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let entry = entryOfQuad(quad, lane());
    store(SUMMARY_GAPS + entry, bitcast<vec4u>(gapQuad(quad)));
    store(SUMMARY_MEANS + entry, bitcast<vec4u>(meanQuad(quadrature, quad)));
    store(SUMMARY_PARAMETERS + entry, parameterQuad(quad));
  }
}
