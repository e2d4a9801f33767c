// findTopPart on gaps that a test supplies, as no software adapter fuses the arithmetic that leaves them above 0.
#import contour/top-part

@group(0) @binding(0) var<storage, read_write> words: array<vec4f>;

fn gapQuad(quad: u32) -> vec4f {
  return words[quad];
}
