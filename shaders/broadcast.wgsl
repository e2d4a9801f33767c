// Every row meets each of the rows that summarise.wgsl solved.
#import outputs
#import row-entry
#import summary

#if ALL_PAIRS
alias Summaries = array<u32>;
#else
// With a fixed length and a constant index, a load needs no check of its bounds.
alias Summaries = array<u32, SUMMARY_PARAMETERS + PADDED_PARTS>;
#endif

@group(0) @binding(1) var<storage, read> summaries: Summaries;

var<private> summaryStart: u32;
var<private> highestBits: u32;

fn loadFour(offsets: vec4u) -> vec4f {
  let at = summaryStart + offsets;
  return bitcast<vec4f>(vec4u(summaries[at.x], summaries[at.y], summaries[at.z], summaries[at.w]));
}

fn gapQuad(quad: u32) -> vec4f {
  return loadFour(SUMMARY_GAPS + partsOf(quad));
}

fn gapOfPart(part: u32) -> f32 {
  return bitcast<f32>(summaries[summaryStart + SUMMARY_GAPS + part]);
}

fn meanQuad(quad: u32) -> vec4f {
  return loadFour(SUMMARY_MEANS + partsOf(quad));
}

fn parameterBits(part: u32) -> u32 {
  return summaries[summaryStart + SUMMARY_PARAMETERS + part];
}

fn runTask(task: Task) {
#if ALL_PAIRS
  let inputRow = task.row / view.fanOut;
  summaryStart = startOf(view.summaries, task.row - inputRow * view.fanOut);
#else
  let inputRow = task.row;
#endif
  highestBits = summaries[summaryStart + SUMMARY_HIGHEST];
#if SECOND_ORDER
  let four = vec4u(0u, 1u, 2u, 3u);
  let contour = loadFour(SUMMARY_CONTOUR + four);
  var terms = NodeValues();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    terms[n] = Complex4(loadFour(SUMMARY_TERMS + 8u * n + four), loadFour(SUMMARY_TERMS + 8u * n + 4u + four));
  }
  setContour(Contour(contour.x, contour.y, contour.zw));
  setTerms(terms);
#endif
  let normalizer = Normalizer(
    summaries[summaryStart + SUMMARY_STATUS],
    bitcast<f32>(summaries[summaryStart + SUMMARY_TOP]),
    bitcast<f32>(summaries[summaryStart + SUMMARY_LOG_ABOVE_TOP]),
  );
  writeOutputs(task, inputRow, normalizer);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  enter(invocation);
}
