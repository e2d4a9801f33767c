// KL(p ‖ q) = log Z_q − log Z_p − δ·mean_p, with δ = eta_q − eta_p. That cancels for near rows, where it is taken as
// ½ δᵀ Σ δ instead, with Σ the covariance a third of the way from p to q, which is right to third order.
// Needs from its importer: pairQuad(quad), gapQuad(quad), and solveBetween(towardsQ, saddleGuess), which solves the
// row with depthsBetween and gives log Z in place of logAboveTop.
#import rows/parameters
#import contour/integral
#import contour/moments
#import math/near

// Four parts of both rows.
struct Pair {
  pGaps: vec4f,
  qGaps: vec4f,
  // δ, less a constant.
  change: vec4f,
}

// `highests` are the bits of the two rows' largest parameters.
fn pairOf(highests: vec2u, pBits: vec4u, qBits: vec4u) -> Pair {
  let pGaps = gapsOf(highests.x, pBits);
  let qGaps = gapsOf(highests.y, qBits);
  // Near logits subtract exactly, while each gap has been rounded. The fences keep the subtractions in this order.
  let direct = fenced(logitChange(pBits, qBits));
  let topsDirect = fenced(logitChange(vec4u(highests.x), vec4u(highests.y)));
  let change = select(fenced(pGaps) - fenced(qGaps), direct - topsDirect, abs(direct) <= pGaps + GAP_NOISE);
  return Pair(pGaps, qGaps, select(fenced(change), vec4f(), isAbsentGap(pGaps)));
}

fn depthsBetween(pair: Pair, towardsQ: f32) -> vec4f {
  return select((1.0 - towardsQ) * pair.pGaps + towardsQ * pair.qGaps, vec4f(ABSENT_GAP), isAbsentGap(pair.pGaps));
}

fn vectorQuad(quad: u32) -> vec4f {
  return pairQuad(quad).change;
}

// δ·mean, the mean gap, and the number of parts that only one of the rows has.
fn meanSums(quadrature: Quadrature) -> vec4f {
  var sums = vec4f();
  @unroll(FEW_QUADS) for (var block = 0u; block < BLOCKS; block++) {
    var blockSums = vec4f();
    @unroll(FEW_QUADS) for (var step = 0u; step < QUADS; step++) {
      let quad = block * QUADS + step;
      let pair = pairQuad(quad);
      let means = meanQuad(quadrature, quad);
      let differing = select(vec4f(), vec4f(1.0), isAbsentGap(pair.pGaps) != isAbsentGap(pair.qGaps));
      blockSums += vec4f(dot(means, pair.change), dot(means, gapQuad(quad)), sumOfFour(differing), 0.0);
    }
    sums += blockSums;
  }
  return sumOverLanes(sums);
}

// δᵀ Σ δ is near the least Σ w² (δ − c)² over all c. With δ centred there, no sum of terms is larger than the result.
fn centreOfChange(quadrature: Quadrature) -> f32 {
  var centre = 0.0;
  // The second round removes the first one's rounding, which would count beside a dominant part.
  @rolled for (var round = 0u; round < 2; round++) {
    var sums = vec4f();
    @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
      let weights = weightQuad(quadrature, quad);
      sums += vec4f(dot(weights, fenced(weights * fenced(vectorQuad(quad) - centre))), dot(weights, weights), 0.0, 0.0);
    }
    sums = sumOverLanes(sums);
    centre += sums.x / sums.y;
  }
  return centre;
}

fn varianceOfChange(quadrature: Quadrature) -> f32 {
  let centre = centreOfChange(quadrature);
  let crossed = crossOfVector(quadrature, centre, CROSS_SCALE);
  var sums = vec4f();
  @rolled for (var quad = 0u; quad < ROW_QUADS; quad++) {
    let changes = fenced(vectorQuad(quad) - centre);
    sums += changes * productsAt(quadrature, crossed, weightQuad(quadrature, quad), changes);
  }
  return sumOfFour(sumOverLanes(sums));
}

// `saddleGuesses` are for p and for q.
fn divergenceBits(saddleGuesses: vec2f) -> u32 {
  var quadrature = Quadrature();
  var divergence = 0.0;
  var near = false;
  var differ = false;
  // One loop for q, p and the row between them, so that the solver is compiled once.
  for (var stage = 0u; stage < 3u; stage++) {
    quadrature = solveBetween(vec3f(1.0, 0.0, 1.0 / 3.0)[stage], select(saddleGuesses.x, saddleGuesses.y, stage == 0u));
    let logZ = quadrature.logAboveTop;
    if (stage == 0u) {
      divergence = logZ;
    } else if (stage == 1u) {
      let sums = meanSums(quadrature);
      divergence = divergence - logZ - sums.x;
      differ = sums.z > 0.0;
      near = !differ && isNear(divergence, max(abs(logZ), sums.y));
      if (!anyRowWants(near)) {
        break;
      }
    }
  }
  if (anyRowWants(near)) {
    divergence = select(divergence, 0.5 * varianceOfChange(quadrature), near);
  }
  return select(bitcast<u32>(max(divergence, 0.0)) & ~SIGN_BIT, INFINITY_BITS, differ);
}
