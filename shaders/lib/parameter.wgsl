// The parameters of a row, as given. The importer supplies parameterBits(part).
#import lanes
#import normalizer
#if LAMBDA
#import lambda
#else
#import eta
#endif

fn parameterQuad(quad: u32) -> vec4u {
  let at = clampedPartsOf(quad);
  let bits = vec4u(parameterBits(at.x), parameterBits(at.y), parameterBits(at.z), parameterBits(at.w));
  return select(bits, vec4u(ABSENT_BITS), isPadding(quad));
}
