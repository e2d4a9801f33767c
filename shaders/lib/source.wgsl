// Parameters that come from a buffer.
#import lanes

@group(0) @binding(1) var<storage, read> parameters: array<u32>;

var<private> parameterStart: u32;

fn parameterBits(part: u32) -> u32 {
#if STAGED
  return tile[ownPlace(0u, part)];
#else
  return parameters[parameterStart + part];
#endif
}
