// A row's logits as its predictors times a matrix of coefficients. They are formed once and never leave the chip.
// Needs from its importer: the bindings `predictors` and `coefficients`.
#import rows/access

var<private> logitBits: array<vec4u, ROW_QUADS>;

fn magnitudesOf(bits: vec4u) -> vec4i {
  return vec4i(bits & vec4u(~SIGN_BIT));
}

fn coefficientQuad(first: u32, term: u32, quad: u32) -> vec4u {
  let at = first + (term * PARTS + clampedPartsOf(quad)) * partStep_coefficients();
  var bits = vec4u();
  @unroll for (var i = 0u; i < 4; i++) {
    bits[i] = select(readAt_coefficients(at[i]), 0u, isSurelyPadding(quad)[i]);
  }
  return bits;
}

fn formLogits() {
  let firstPredictor = indexIn_predictors(task.row, 0u);
  let firstCoefficient = indexIn_coefficients(0u, 0u);
  @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
    var logits = array<vec4f, QUADS>();
    // Arithmetic may lose a NaN, and −Infinity would read as an absent part, so the factors are checked by their bits.
    var largest = vec4i();
    @unroll(3 > TERMS) for (var term = 0u; term < TERMS; term++) {
      let predictor = readAt_predictors(firstPredictor + term * partStep_predictors());
      largest = max(largest, magnitudesOf(vec4u(predictor)));
      @unroll for (var quad = 0u; quad < QUADS; quad++) {
        let factors = coefficientQuad(firstCoefficient, term, block * QUADS + quad);
        largest = max(largest, magnitudesOf(factors));
        logits[quad] += bitcast<f32>(predictor) * bitcast<vec4f>(factors);
      }
    }
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let bits = bitcast<vec4u>(logits[quad]);
      let tooLarge = max(largest, magnitudesOf(bits)) > vec4i(bitcast<i32>(f32(0.5 * MAX_SPREAD)));
      logitBits[block * QUADS + quad] = select(bits, vec4u(NAN_BITS), tooLarge);
    }
  }
}

fn parameterQuad(quad: u32) -> vec4u {
  return select(logitBits[quad], vec4u(ABSENT_BITS), isPadding(quad));
}
