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
@group(0) @binding(2) var<storage, read_write> summaries: Words_summaries;

fn parameterQuad(quad: u32) -> vec4u {
  return loadQuad_parameters(task.row, quad, ABSENT_BITS);
}

fn writeFour(words: vec4u, bits: vec4u) {
  @unroll for (var i = 0u; i < 4; i++) {
    write_summaries(task.row, words[i], bits[i]);
  }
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
    write_summaries(task.row, SUMMARY_STATUS, solution.normalizer.status);
    write_summaries(task.row, SUMMARY_HIGHEST, solution.highest);
    write_summaries(task.row, SUMMARY_TOP, bitcast<u32>(solution.normalizer.top));
    write_summaries(task.row, SUMMARY_LOG_ABOVE_TOP, bitcast<u32>(quadrature.logAboveTop));
#if SECOND_ORDER
    let four = vec4u(0u, 1u, 2u, 3u);
    let contour = quadrature.contour;
    writeFour(SUMMARY_CONTOUR + four, bitcast<vec4u>(vec4f(contour.shift, contour.rise, contour.scales)));
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      writeFour(SUMMARY_TERMS + 8u * n + four, bitcast<vec4u>(quadrature.terms[n].re));
      writeFour(SUMMARY_TERMS + 8u * n + 4u + four, bitcast<vec4u>(quadrature.terms[n].im));
    }
#endif
  }
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    writeFour(SUMMARY_GAPS + partsOf(quad), bitcast<vec4u>(gapQuad(quad)));
    writeFour(SUMMARY_MEANS + partsOf(quad), bitcast<vec4u>(meanQuad(quadrature, quad)));
    writeFour(SUMMARY_PARAMETERS + partsOf(quad), parameterQuad(quad));
  }
}
