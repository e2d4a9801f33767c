// A solved row as stored between two dispatches, in SUMMARY_ENTRIES entries of four words, which one load each can fetch.
#import rows/lanes

// The status, the highest parameter, the top logit and logAboveTop.
const SUMMARY_HEADER = 0u;
// Only for second moments: the contour, and then the real and the imaginary parts of each four terms.
const SUMMARY_CONTOUR = 1u;
const SUMMARY_TERMS = 2u;
// Three arrays of quads.
const SUMMARY_GAPS = SUMMARY_ENTRIES - 3u * LANES * ROW_QUADS;
const SUMMARY_MEANS = SUMMARY_GAPS + LANES * ROW_QUADS;
const SUMMARY_PARAMETERS = SUMMARY_MEANS + LANES * ROW_QUADS;

// Within such an array.
fn entryOfQuad(quad: u32, ofLane: u32) -> u32 {
  return quad * LANES + ofLane;
}
