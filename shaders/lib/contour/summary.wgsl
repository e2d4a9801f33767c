// A solved row as stored between two dispatches, in SUMMARY_WORDS words. Its three arrays are padded to whole quads.
const PADDED_PARTS = 4u * LANES * ROW_QUADS;
const SUMMARY_STATUS = 0u;
const SUMMARY_HIGHEST = 1u;
const SUMMARY_TOP = 2u;
const SUMMARY_LOG_ABOVE_TOP = 3u;
const SUMMARY_CONTOUR = 4u;
// Only for second moments: the real and then the imaginary parts of each four terms.
const SUMMARY_TERMS = 8u;
const SUMMARY_GAPS = SUMMARY_WORDS - 3u * PADDED_PARTS;
const SUMMARY_MEANS = SUMMARY_GAPS + PADDED_PARTS;
const SUMMARY_PARAMETERS = SUMMARY_MEANS + PADDED_PARTS;
