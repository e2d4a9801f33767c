// A gap is how far a part's logit lies below the row's top one.

// Stands for the infinite gap of an absent part. Real gaps are at most MAX_SPREAD.
const ABSENT_GAP = 1e36;

// What the parameters of a row contribute to its single values.
struct Normalizer {
  status: u32,
  top: f32,
  // log Z − top, which keeps its precision under any offset of the logits.
  logAboveTop: f32,
}

fn isAbsentGap(gaps: vec4f) -> vec4<bool> {
  return gaps >= vec4f(ABSENT_GAP);
}

fn logNormalizerBits(normalizer: Normalizer) -> u32 {
  return bitcast<u32>(normalizer.top + normalizer.logAboveTop);
}
