// The terms c of the quadrature rule at its nodes u, from which every moment follows. With g = 1 / (1 + w u), a part's
// mean is w Σ Re(c g).
// Needs from its importer: gapQuad(quad).
#import math/complex
#import contour/normalizer

// The nodes are at top + shift + u.
struct Contour {
  shift: f32,
  // The distance between the nodes' imaginary parts.
  rise: f32,
  // The integrand's width, and width × skew.
  scales: vec2f,
}

// Re(c g) = (slope y + offset) / (y² + least) with y = w + centre, for four nodes.
struct Quotient {
  slope: vec4f,
  offset: vec4f,
  centre: vec4f,
  least: vec4f,
}

alias NodeValues = array<Complex4, NODE_QUADS>;
alias Quotients = array<Quotient, NODE_QUADS>;

// The rule as applied to one row.
struct Quadrature {
  contour: Contour,
  nodes: NodeValues,
  // Scaled so that their real parts sum to 1.
  terms: NodeValues,
  meanQuotients: Quotients,
  // log Z − top
  logAboveTop: f32,
}

// Those of absent parts are too small to count in any sum, but are not 0.
fn weightsAt(shift: f32, gaps: vec4f) -> vec4f {
  return 1.0 / (shift + gaps);
}

fn presentWeightsAt(shift: f32, gaps: vec4f) -> vec4f {
  return select(weightsAt(shift, gaps), vec4f(), isAbsentGap(gaps));
}

fn weightQuad(quadrature: Quadrature, quad: u32) -> vec4f {
  return presentWeightsAt(quadrature.contour.shift, gapQuad(quad));
}

fn scaledToRow(contour: Contour, plain: vec4f, skewed: vec4f) -> vec4f {
  return plain * contour.scales.x + skewed * contour.scales.y;
}

fn nodesOf(contour: Contour) -> NodeValues {
  var nodes = NodeValues();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
#if RIGID_RULE
    nodes[n] = Complex4(NODE_RE[n], NODE_IM[n]);
#else
    let steps = 4.0 * f32(n) + vec4f(0.5, 1.5, 2.5, 3.5);
    nodes[n] = Complex4(scaledToRow(contour, NODE_RE[n], SKEWED_NODE_RE[n]), contour.rise * steps);
#endif
  }
  return nodes;
}

fn quotientsOf(nodes: NodeValues, terms: NodeValues) -> Quotients {
  var quotients = Quotients();
  @unroll for (var n = 0u; n < NODE_QUADS; n++) {
    let pole = inverse4(nodes[n]);
    let residue = times4(terms[n], pole);
    quotients[n] = Quotient(residue.re, residue.im * pole.im, pole.re, pole.im * pole.im);
  }
  return quotients;
}

// Σ Re(term × g) for each of four parts.
fn sumsOverNodes(quotients: Quotients, weights: vec4f) -> vec4f {
  var sums = vec4f();
  @unroll for (var node = 0u; node < NODES; node++) {
    // From the smallest term to the largest.
    const at = NODES - 1u - node;
    let quotient = quotients[at / 4u];
    let y = weights + quotient.centre[at % 4u];
    sums += (quotient.slope[at % 4u] * y + quotient.offset[at % 4u]) / (y * y + quotient.least[at % 4u]);
  }
  return sums;
}

fn quadratureOf(contour: Contour, terms: NodeValues, logAboveTop: f32) -> Quadrature {
  let nodes = nodesOf(contour);
  return Quadrature(contour, nodes, terms, quotientsOf(nodes, terms), logAboveTop);
}
