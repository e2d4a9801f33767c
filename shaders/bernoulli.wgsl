// The continuous Bernoulli, one value a thread.
#import rows/access
#import math/bernoulli

struct View {
  spans: Spans,
  idleRows: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read> u: array<u32>;
@group(0) @binding(4) var<storage, read> q: array<u32>;
// The difference of the logits, where the host has subtracted them in float64.
@group(0) @binding(5) var<storage, read> change: array<u32>;
@group(0) @binding(6) var<storage, read_write> status: Words_status;
@group(0) @binding(7) var<storage, read_write> logLikelihood: Words_logLikelihood;
@group(0) @binding(8) var<storage, read_write> logLikelihoodGradient: Words_logLikelihoodGradient;
@group(0) @binding(9) var<storage, read_write> mean: Words_mean;
@group(0) @binding(10) var<storage, read_write> variance: Words_variance;
@group(0) @binding(11) var<storage, read_write> entropy: Words_entropy;
@group(0) @binding(12) var<storage, read_write> cdf: Words_cdf;
@group(0) @binding(13) var<storage, read_write> quantile: Words_quantile;
@group(0) @binding(14) var<storage, read_write> klDivergence: Words_klDivergence;

// A number from 0 to 1.
struct Fraction {
  // It and 1 minus it.
  both: vec2f,
  // Whether it is exactly 0 (−1) or 1 (+1).
  end: i32,
  status: u32,
}

fn readFraction(bits: u32) -> Fraction {
  let oneBits = bitcast<u32>(1.0f);
  let magnitude = bits & ~SIGN_BIT;
  let value = bitcast<f32>(min(magnitude, oneBits));
#if NARROWED
  // The host sends a float64 above ½ as its distance from 1, with the sign bit set.
  let mirrored = bits >= SIGN_BIT;
  let bad = magnitude > oneBits;
#else
  let mirrored = false;
  let bad = bits > oneBits && magnitude != 0u;
#endif
  let end = i32(magnitude == oneBits) - i32(magnitude == 0u);
  let both = vec2f(value, 1.0 - value);
  return Fraction(select(both, both.yx, mirrored), select(end, -end, mirrored), select(STATUS_valid, STATUS_badX, bad));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  let row = task.row;
  let bits = read_parameters(row, 0u);
  let logit = readLogit(bits);
  var rowStatus = logit.status;
#if HAS_x
  let share = readFraction(read_x(row, 0u));
  rowStatus = firstFault(rowStatus, share.status);
#endif
#if HAS_u
  let level = readFraction(read_u(row, 0u));
  rowStatus = firstFault(rowStatus, level.status);
#endif
#if HAS_q
  let other = readLogit(read_q(row, 0u));
  rowStatus = firstFault(rowStatus, other.status);
#endif
  storeStatus(rowStatus);

  let gap = abs(logit.value);
  let rising = logit.value > 0.0 || logit.certain > 0;
  var lower = Lower();
  if (logit.certain == 0) {
    lower = lowerAt(gap);
  }
#if HAS_x
  let lowerShare = select(share.both.x, share.both.y, rising);
#endif
#if HAS_logLikelihood
  let impossible = logit.certain != 0 && share.end != logit.certain;
  let density = select(bitcast<u32>(-gap * lowerShare - lower.logAboveTop), NEGATIVE_INFINITY_BITS, impossible);
  storeValue_logLikelihood(density, rowStatus);
#endif
#if HAS_logLikelihoodGradient
  let residual = select(lowerShare - lower.mean, lower.mean - lowerShare, rising);
#if PROBS
  let split = splitBits(vec4u(bits));
  let gradient = scaleToBits(residual / (split.mantissa * max(1.0 - bitcast<f32>(bits), 1e-30)), -split.exponent).x;
#else
  let gradient = bitcast<u32>(residual);
#endif
  storeValue_logLikelihoodGradient(select(0u, gradient, logit.certain == 0), rowStatus);
#endif
#if HAS_mean
  storeValue_mean(bitcast<u32>(select(lower.mean, 1.0 - lower.mean, rising)), rowStatus);
#endif
#if HAS_variance
  storeValue_variance(bitcast<u32>(lower.variance), rowStatus);
#endif
#if HAS_entropy
  storeValue_entropy(bitcast<u32>(lower.logAboveTop + gap * lower.mean), rowStatus);
#endif
#if HAS_cdf
  storeValue_cdf(bitcast<u32>(cdfAt(logit, share.both)), rowStatus);
#endif
#if HAS_quantile
  storeValue_quantile(bitcast<u32>(quantileAt(logit, level.both)), rowStatus);
#endif
#if HAS_klDivergence
#if HAS_change
  let difference = bitcast<f32>(read_change(row, 0u));
#else
  let difference = other.value - logit.value;
#endif
  let divergence = bitcast<u32>(divergenceAt(logit.value, other.value, difference));
  storeValue_klDivergence(select(INFINITY_BITS, divergence, logit.certain == other.certain), rowStatus);
#endif
}
