// The outputs of `evaluate`. A row's parameters are its own, or shared and solved by summarise.wgsl, or formed from
// predictors.
#import rows/access
#if HAS_summaries
#import contour/solved-before
#else
#import contour/solve
#endif
#if HAS_predictors
#import rows/linear-logits
#endif
#import rows/vector
#import outputs/first-order
#if SECOND_ORDER
#import outputs/second-order
#endif

struct View {
  spans: Spans,
  idleRows: u32,
  // With ALL_PAIRS, how many summaries each row of x meets.
  parameterRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
#if HAS_summaries
@group(0) @binding(2) var<storage, read> summaries: Summaries;
#endif
@group(0) @binding(3) var<storage, read> predictors: array<u32>;
@group(0) @binding(4) var<storage, read> coefficients: array<u32>;
@group(0) @binding(5) var<storage, read> x: array<u32>;
@group(0) @binding(6) var<storage, read> vector: array<u32>;
@group(0) @binding(7) var<storage, read_write> status: Words_status;
@group(0) @binding(8) var<storage, read_write> logNormalizer: Words_logNormalizer;
@group(0) @binding(9) var<storage, read_write> logLikelihood: Words_logLikelihood;
@group(0) @binding(10) var<storage, read_write> entropy: Words_entropy;
@group(0) @binding(11) var<storage, read_write> mean: Words_mean;
@group(0) @binding(12) var<storage, read_write> mode: Words_mode;
@group(0) @binding(13) var<storage, read_write> logNormalizerGradient: Words_logNormalizerGradient;
@group(0) @binding(14) var<storage, read_write> logLikelihoodGradient: Words_logLikelihoodGradient;
@group(0) @binding(15) var<storage, read_write> variance: Words_variance;
@group(0) @binding(16) var<storage, read_write> covariance: Words_covariance;
@group(0) @binding(17) var<storage, read_write> covarianceProduct: Words_covarianceProduct;
@group(0) @binding(18) var<storage, read_write> standardDeviation: Words_standardDeviation;

// The row of x and of `vector`.
fn inputRow() -> u32 {
  return task.row / select(1u, view.parameterRows, ALL_PAIRS);
}

fn summaryRow() -> u32 {
  return task.row - inputRow() * view.parameterRows;
}

#if HAS_parameters
fn parameterQuad(quad: u32) -> vec4u {
  return loadQuad_parameters(task.row, quad, ABSENT_BITS);
}
#endif

#if HAS_covariance
fn gapOfPart(highest: u32, part: u32) -> f32 {
#if HAS_summaries
  return summarisedGap(part);
#else
  return gapsOf(highest, vec4u(read_parameters(task.row, part))).x;
#endif
}
#endif

fn xBitsQuad(quad: u32) -> vec4u {
#if HAS_x
  return loadQuad_x(inputRow(), quad, 0u);
#else
  return vec4u();
#endif
}

fn vectorBitsQuad(quad: u32) -> vec4u {
#if HAS_vector
  return loadQuad_vector(inputRow(), quad, 0u);
#else
  return vec4u();
#endif
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  if (mayLeave()) {
    return;
  }
#if SECTIONS > 0
  fillTile();
#endif
#if HAS_predictors
  formLogits();
#endif
  let solution = solveRow();
  var composition = Composition();
  var given = Vector();
#if HAS_x
  composition = readComposition(true);
#endif
#if HAS_vector
  given = readVector();
#endif
  let rowStatus = firstFault(firstFault(solution.normalizer.status, composition.status), given.status);
  storeStatus(rowStatus);
  writeFirstOrder(solution, composition, rowStatus);
#if SECOND_ORDER
  writeSecondOrder(solution, given, rowStatus);
#endif
#if SECTIONS > 0
  emptyTile();
#endif
}
