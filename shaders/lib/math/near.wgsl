// The formula for near rows is off by KL² / 3 at most, and the direct one by rounding on the scale of log Z.
fn isNear(divergence: f32, scale: f32) -> bool {
  return divergence < sqrt(3e-6 * max(1.0, scale));
}
