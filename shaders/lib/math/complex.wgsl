#import math/float

// Four complex numbers, one for each of four nodes of the contour.
struct Complex4 {
  re: vec4f,
  im: vec4f,
}

// value × 2^exponent, for products that leave the range of f32.
struct Scaled4 {
  value: Complex4,
  exponent: vec4f,
}

fn times(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn times4(a: Complex4, b: Complex4) -> Complex4 {
  return Complex4(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

fn plus4(a: Complex4, b: Complex4) -> Complex4 {
  return Complex4(a.re + b.re, a.im + b.im);
}

fn plusOne(a: Complex4) -> Complex4 {
  return Complex4(1.0 + a.re, a.im);
}

fn scale4(a: Complex4, factor: vec4f) -> Complex4 {
  return Complex4(a.re * factor, a.im * factor);
}

fn inverse4(a: Complex4) -> Complex4 {
  return scale4(Complex4(a.re, -a.im), 1.0 / (a.re * a.re + a.im * a.im));
}

// base + a × b
fn addProduct(base: Complex4, a: Complex4, b: Complex4) -> Complex4 {
  return Complex4(fma(a.re, b.re, fma(-a.im, b.im, base.re)), fma(a.re, b.im, fma(a.im, b.re, base.im)));
}

fn rescaled(value: Complex4, exponent: vec4f) -> Scaled4 {
  let octaves = max(bitcast<vec4i>(value.re) & vec4i(0x7f800000), bitcast<vec4i>(value.im) & vec4i(0x7f800000));
  let factor = bitcast<vec4f>(0x7f000000 - octaves);
  // atMost changes nothing. Without it, lavapipe takes minutes to copy the whole product to each later barrier.
  // No report of that is known. It can go once lavapipe compiles long rows without subgroups in seconds.
  let scaled = Complex4(atMost(value.re * factor, 2.0), atMost(value.im * factor, 2.0));
  return Scaled4(scaled, exponent + (vec4f(octaves) * (1.0 / 8388608.0) - 127.0));
}

// exp(j × steps / 512). The built-in sin and cos are good to 5e-4 only, and reducing the angle in
// whole numbers is exact however large it is.
fn unitPhase(steps: u32) -> vec2f {
  // 2^32 / (512 × 2π) = 1335088.4288602, in units of 2^-32 of a turn.
  let turns = steps * 1335088u + u32(f32(steps) * 0.4288602);
  let quadrant = (turns + 0x20000000u) >> 30u;
  let angle = f32(bitcast<i32>(turns - (quadrant << 30u))) * (6.283185307179586 / 4294967296.0);
  let y = angle * angle;
  let sine = angle + angle * y * (-1.0 / 6.0 + y * (1.0 / 120.0 + y * (-1.0 / 5040.0 + y * (1.0 / 362880.0))));
  let cosine = 1.0 + y * (-0.5 + y * (1.0 / 24.0 + y * (-1.0 / 720.0 + y * (1.0 / 40320.0))));
  let turned = select(vec2f(cosine, sine), vec2f(-sine, cosine), (quadrant & 1u) != 0u);
  return select(turned, -turned, quadrant >= 2u);
}
