// Solves rows of parameters once, for broadcast.wgsl to use against many other rows.
#import row-view
#import source
#import solve
#import summary

@group(0) @binding(2) var<storage, read_write> summaries: array<u32>;

fn storeFour(at: vec4u, bits: vec4u) {
  @unroll for (var i = 0u; i < 4; i++) {
    summaries[at[i]] = bits[i];
  }
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let task = takeTask(invocation);
  parameterStart = startOf(view.parameters, task.row);
  let normalizer = solveRow();
  if (task.idle) {
    return;
  }
  let start = startOf(view.summaries, task.row);
  if (lane() == 0u) {
    let four = start + vec4u(0u, 1u, 2u, 3u);
    summaries[start + SUMMARY_STATUS] = normalizer.status;
    summaries[start + SUMMARY_HIGHEST] = highestBits;
    summaries[start + SUMMARY_TOP] = bitcast<u32>(normalizer.top);
    summaries[start + SUMMARY_LOG_ABOVE_TOP] = bitcast<u32>(normalizer.logAboveTop);
#if SECOND_ORDER
    storeFour(four + SUMMARY_CONTOUR, bitcast<vec4u>(vec4f(rowContour.shift, rowContour.rise, rowContour.scales)));
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      storeFour(four + SUMMARY_TERMS + 8u * n, bitcast<vec4u>(rowTerms[n].re));
      storeFour(four + SUMMARY_TERMS + 8u * n + 4u, bitcast<vec4u>(rowTerms[n].im));
    }
#endif
  }
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let starts = start + partsOf(quad);
    storeFour(starts + SUMMARY_GAPS, bitcast<vec4u>(gapQuad(quad)));
    storeFour(starts + SUMMARY_MEANS, bitcast<vec4u>(meanQuad(quad)));
    storeFour(starts + SUMMARY_PARAMETERS, parameterQuad(quad));
  }
}
