// Compositions that come from a buffer.

@group(0) @binding(2) var<storage, read> x: array<u32>;

var<private> xStart: u32;

fn xBits(part: u32) -> u32 {
#if STAGED
  return tile[ownPlace(X_SECTION, part)];
#else
  return x[xStart + part];
#endif
}
