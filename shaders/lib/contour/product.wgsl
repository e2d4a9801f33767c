// The denominator of the integrand at every node u: Π (shift + gap) × Π (1 + w u).
// Needs from its importer: gapQuad(quad).
#import rows/lanes
#import contour/terms

struct Denominator {
  spans: Split,
  products: array<Scaled4, NODE_QUADS>,
}

// The coefficients of u, u², u³ and u⁴ in the product of four factors 1 + w u.
fn symmetricSums(weights: vec4f) -> vec4f {
  let sums = weights.xz + weights.yw;
  let pairs = weights.xz * weights.yw;
  return vec4f(
    sums.x + sums.y, sums.x * sums.y + pairs.x + pairs.y, sums.x * pairs.y + sums.y * pairs.x, pairs.x * pairs.y
  );
}

// That product less 1. Reducing by u² = 2 Re(u) u − |u|² keeps the arithmetic real.
fn quadExcess(coefficients: vec4f, u: Complex4) -> Complex4 {
  let twiceReal = u.re + u.re;
  let norm = u.re * u.re + u.im * u.im;
  let third = coefficients.z + twiceReal * coefficients.w;
  let second = coefficients.y + twiceReal * third - norm * coefficients.w;
  let first = coefficients.x + twiceReal * second - norm * third;
  return Complex4(first * u.re - norm * second, first * u.im);
}

// Tied parts would round the same way in every block, and the errors would add up. Scaling each
// block's w and u by opposite factors leaves w u as it is and makes them average out.
fn ditherOf(block: u32) -> f32 {
#if RIGID_RULE
  return 1.0;
#elif LANES > 1 || BLOCKS > 1
  return 1.0 + f32(block * LANES + lane()) * 0.000123457;
#else
  return 1.0;
#endif
}

// Lets two spans of up to 2^103 be multiplied.
const PAIR_OCTAVES: i32 = 104;
const PAIR_SCALE = 0x1p-104f;

// Π (shift + gap), in the first two components, each of which takes PAIR_SCALE as a factor too.
fn timesSpans(product: Split, shift: f32, gaps: vec4f) -> Split {
  let spans = select(shift + gaps, vec4f(1.0), isAbsentGap(gaps));
  // atMost changes nothing, but keeps a driver from multiplying the spans first.
  let split = splitNormal(product.mantissa * spans.xyxy * atMost(spans.zwzw * PAIR_SCALE, 2.0));
  return Split(split.mantissa, product.exponent + split.exponent);
}

fn ditheredNodes(contour: Contour, dither: f32) -> NodeValues {
  // By way of the rise, so that the plain imaginary parts take no registers yet.
  var nodes = nodesOf(Contour(contour.shift, contour.rise * dither, contour.scales));
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    nodes[n].re *= dither;
  }
  return nodes;
}

fn multiplyParts(contour: Contour) -> Denominator {
  let shift = contour.shift;
  var denominator = Denominator();
  // The exponent makes up for every PAIR_SCALE at once, which spares a driver some registers.
  denominator.spans = Split(vec4f(1.0), vec4i(PAIR_OCTAVES * i32(ROW_QUADS)));
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    denominator.products[n].value.re = vec4f(ditherOf(0u));
  }
  // The product of the latest factors less 1, in which those within rounding of 1 still count.
  var excess = NodeValues();
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    let dither = ditherOf(block);
    let nodes = ditheredNodes(contour, dither);
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let gaps = gapQuad(block * QUADS + quad);
      denominator.spans = timesSpans(denominator.spans, shift, gaps);
      let coefficients = symmetricSums(weightsAt(shift * dither, gaps * dither));
      @unroll for (var n = 0u; n < NODE_QUADS; n++) {
        let factor = quadExcess(coefficients, nodes[n]);
#if LANES > 1 || BLOCKS > 1
        excess[n] = plus4(excess[n], addProduct(factor, excess[n], factor));
#else
        denominator.products[n].value = times4(denominator.products[n].value, plusOne(factor));
#endif
      }
    }
#if LANES > 1 || BLOCKS > 1
    @unroll for (var n = 0u; n < NODE_QUADS; n++) {
      let before = denominator.products[n];
      // A small excess would be lost in the product, so it waits for the next block's.
      let due = (abs(excess[n].re) + abs(excess[n].im) > vec4f(0.01)) | vec4(block == BLOCKS - 1u);
      let joins = select(vec4f(), vec4f(1.0), due);
      denominator.products[n] = rescaled(plus4(before.value, times4(before.value, scale4(excess[n], joins))), before.exponent);
      excess[n] = scale4(excess[n], 1.0 - joins);
    }
#endif
  }
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    denominator.products[n] = productOverLanes(denominator.products[n]);
  }
  return denominator;
}
