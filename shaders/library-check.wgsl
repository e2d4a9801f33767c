// Calls the functions of library.wgsl, whose text the host puts before this, so that they can be checked like a kernel.
#import rows/draws

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read> q: array<u32>;
@group(0) @binding(4) var<storage, read_write> status: Words_status;
@group(0) @binding(5) var<storage, read_write> logNormalizer: Words_logNormalizer;
@group(0) @binding(6) var<storage, read_write> logLikelihood: Words_logLikelihood;
@group(0) @binding(7) var<storage, read_write> entropy: Words_entropy;
@group(0) @binding(8) var<storage, read_write> mean: Words_mean;
@group(0) @binding(9) var<storage, read_write> logNormalizerGradient: Words_logNormalizerGradient;
@group(0) @binding(10) var<storage, read_write> logLikelihoodGradient: Words_logLikelihoodGradient;
@group(0) @binding(11) var<storage, read_write> variance: Words_variance;
@group(0) @binding(12) var<storage, read_write> klDivergence: Words_klDivergence;
@group(0) @binding(13) var<storage, read_write> sample: Words_sample;

#for $name in INPUTS
fn rowOf_$name(row: u32) -> cc_Row {
  var values = cc_Row();
  for (var part = 0u; part < PARTS; part++) {
    values[part] = bitcast<f32>(read_$name(row, part));
  }
  return values;
}

#endfor
#for $name in OUTPUTS
fn storeRow_$name(values: cc_Row) {
  for (var part = 0u; part < PARTS; part++) {
    write_$name(task.row, part, bitcast<u32>(values[part]));
  }
}

#endfor
@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  if (task.idle) {
    return;
  }
#if HAS_sample
  let draw = ownDraw();
  let given = rowOf_parameters(draw.parameterRow);
  storeRow_sample(cc_sample(given, draw.key.x, draw.key.z, draw.index));
#else
  let given = rowOf_parameters(task.row);
#endif
  let solved = cc_solve(given);
  storeStatus(solved.status);
#if HAS_logNormalizer
  storeValue_logNormalizer(bitcast<u32>(solved.logNormalizer), STATUS_valid);
#endif
#if HAS_logLikelihood
  storeValue_logLikelihood(bitcast<u32>(cc_score(solved, rowOf_x(task.row))), STATUS_valid);
#endif
#if HAS_entropy
  storeValue_entropy(bitcast<u32>(cc_entropy(given)), STATUS_valid);
#endif
#if HAS_mean
  storeRow_mean(cc_mean(given));
#endif
#if HAS_logNormalizerGradient || HAS_logLikelihoodGradient
  let results = cc_evaluate(given, rowOf_x(task.row));
#endif
#if HAS_logNormalizerGradient
  storeRow_logNormalizerGradient(results.logNormalizerGradient);
#endif
#if HAS_logLikelihoodGradient
  storeRow_logLikelihoodGradient(results.logLikelihoodGradient);
#endif
#if HAS_variance
  storeRow_variance(cc_variance(given));
#endif
#if HAS_klDivergence
  storeValue_klDivergence(bitcast<u32>(cc_klDivergence(given, rowOf_q(task.row))), STATUS_valid);
#endif
}
