// Draws from the continuous Bernoulli by its quantile function.
#import rows/draws
#import math/bernoulli

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> parameters: array<u32>;
@group(0) @binding(2) var<storage, read_write> status: Words_status;
@group(0) @binding(3) var<storage, read_write> sample: Words_sample;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  takeTask(invocation);
  let draw = ownDraw();
  let logit = readLogit(read_parameters(draw.parameterRow, 0u));
  let word = threefry(draw.key, vec4u(0u, 0u, draw.index, 0u)).x;
  let u = uniformsOf(vec4u(word, ~word, 0u, 0u)).xy;
  storeValue_sample(bitcast<u32>(quantileAt(logit, u)), logit.status);
  storeStatus(logit.status);
}
