// The continuous Bernoulli in closed form: two parts with logits (a, 0), and x the first part's share.
#import rows/status
#import math/near

// A logit, kept apart from its special values.
struct Logit {
  value: f32,
  // All the mass is at 0 (−1) or at 1 (+1), or it is spread out (0).
  certain: i32,
  status: u32,
}

// Of the part with the lower logit, whose share has the density exp(−gap y) / Z on [0, 1].
struct Lower {
  logAboveTop: f32,
  mean: f32,
  variance: f32,
}

fn readLogit(bits: u32) -> Logit {
  let magnitude = bits & ~SIGN_BIT;
#if PROBS
  let oneBits = bitcast<u32>(1.0f);
  let certain = i32(bits == oneBits) - i32(magnitude == 0u);
  let p = bitcast<f32>(bits);
  let split = splitBits(vec4u(bits));
  // Near ½ the two logs would cancel. There, p / (1 − p) = (1 + z) / (1 − z) with z = 2p − 1.
  let far = logScaled(split.mantissa.x, split.exponent.x) - logScaled(max(1.0 - p, 1e-30), 0);
  let value = select(far, twiceAtanh(vec4f(2.0 * p - 1.0)).x, abs(p - 0.5) < 0.08);
  let status = select(STATUS_valid, STATUS_badParameter, bits > oneBits && magnitude != 0u);
#else
  let certain = i32(bits == INFINITY_BITS) - i32(bits == NEGATIVE_INFINITY_BITS);
  let value = bitcast<f32>(bits);
  let tooWide = magnitude > bitcast<u32>(f32(MAX_SPREAD)) && certain == 0;
  let status = select(select(STATUS_valid, STATUS_spread, tooWide), STATUS_badParameter, magnitude > INFINITY_BITS);
#endif
  return Logit(select(0.0, value, certain == 0 && status == STATUS_valid), certain, status);
}

// (sinh h − h) / h³, for h below 1.5.
fn sinhExcess(h: f32) -> f32 {
  let y = h * h;
  return (1.0 + y / 20.0 * (1.0 + y / 42.0 * (1.0 + y / 72.0 * (1.0 + y / 110.0 * (1.0 + y / 156.0))))) / 6.0;
}

// exp(−z), which the built-in gives only to 2z units in the last place.
fn decay(z: f32) -> f32 {
  let halvings = round(min(z, 200.0) / LN_2);
  let rest = (halvings * 0.693359375 - min(z, 200.0)) - halvings * 0.00021219444;
  return bitcast<f32>(scaleToBits(vec4f(exp(rest)), vec4i(-i32(halvings))).x);
}

// (1 − exp(−z)) / z, the normalizer at gap z.
fn normalizerAt(z: f32) -> f32 {
  let h = 0.5 * min(z, 3.0);
  return select((1.0 - decay(z)) / max(z, 3.0), decay(h) * (1.0 + h * h * sinhExcess(h)), z < 3.0);
}

fn lowerAt(gap: f32) -> Lower {
  if (gap < 3.0) {
    let h = 0.5 * gap;
    let y = h * h;
    let excess = sinhExcess(h);
    let sinhOverH = 1.0 + y * excess;
    // (h cosh h − sinh h) / h³
    let bend = (1.0 + y / 10.0 * (1.0 + y / 28.0 * (1.0 + y / 54.0 * (1.0 + y / 88.0 * (1.0 + y / 130.0))))) / 3.0;
    let variance = 0.25 * excess * (1.0 + sinhOverH) / (sinhOverH * sinhOverH);
    return Lower(logScaled(sinhOverH, 0) - h, 0.5 - 0.5 * h * bend / sinhOverH, variance);
  }
  let tail = decay(gap);
  let inverse = 1.0 / gap;
  let odds = tail / (1.0 - tail);
  return Lower(logScaled((1.0 - tail) * inverse, 0), inverse - odds, inverse * inverse - odds / (1.0 - tail));
}

// log(1 + y) / y, given 1 + y apart, as the caller can form it without cancellation.
fn logRatio(y: f32, onePlusY: f32) -> f32 {
  if (abs(y) < 0.29) {
    return atanhRatio(vec4f(y / (2.0 + y))).x / (2.0 + y);
  }
  return logScaled(onePlusY, 0) / y;
}

// `share` and `u` are a number and 1 minus it.
fn cdfAt(logit: Logit, share: vec2f) -> f32 {
  if (logit.certain != 0) {
    return select(0.0, 1.0, logit.certain < 0 || share.y == 0.0);
  }
  let gap = abs(logit.value);
  let falling = share.x * normalizerAt(gap * share.x) / normalizerAt(gap);
  return select(min(1.0, falling * decay(max(logit.value, 0.0) * share.y)), 1.0, share.y == 0.0);
}

// log(1 + u (exp(a) − 1)) / a
fn quantileAt(logit: Logit, u: vec2f) -> f32 {
  let a = logit.value;
  if (logit.certain != 0) {
    return f32(logit.certain > 0);
  }
  if (u.x == 0.0 || u.y == 0.0) {
    return u.x;
  }
  let tail = decay(abs(a));
  if (a > 80.0) {
    return max(0.0, 1.0 + logScaled(u.x + tail, 0) / a);
  }
  let slope = u.x * (normalizerAt(abs(a)) / select(1.0, tail, a > 0.0));
  return min(1.0, slope * logRatio(a * slope, select(u.y + u.x * tail, 1.0 + a * slope, a > 0.0)));
}

// KL from logit a to logit b, with `change` = b − a.
fn divergenceAt(a: f32, b: f32, change: f32) -> f32 {
  let own = lowerAt(abs(a));
  // Measured from the end that a favours, so that a large logit does not cancel.
  let away = select(change, -change, a > 0.0);
  let crossing = max(0.0, select(b, -b, a > 0.0));
  let direct = crossing + (lowerAt(abs(b)).logAboveTop - own.logAboveTop) - away * own.mean;
  if (!isNear(direct, abs(own.logAboveTop))) {
    return direct;
  }
  // Past a gap of 40 the variance is 1 / gap², which could underflow on its own.
  let gap = abs(a + change / 3.0);
  let spread = change * select(sqrt(lowerAt(gap).variance), 1.0 / max(gap, 40.0), gap > 40.0);
  return 0.5 * spread * spread;
}
