// One level of a tree of column sums: each thread adds FAN_IN rows pairwise. The order of the additions depends
// on the shape alone, so every run gives the same bits.
#import rows/buffers

// A row holds `groups` entries of `width` words, and an entry has one weight.
struct View {
  spans: Spans,
  // A binding cannot be empty. Otherwise its length gives the rows, so that one view serves batches of any size.
  empty: u32,
  groups: u32,
  width: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> terms: array<u32>;
@group(0) @binding(2) var<storage, read> weights: array<u32>;
@group(0) @binding(3) var<storage, read_write> sums: Words_sums;

// Infinities and NaNs are kept out of the arithmetic. A NaN counts as both infinities, whose sum it is.
const ABOVE_RANGE = 1u;
const BELOW_RANGE = 2u;

fn specialOf(bits: u32) -> u32 {
  let infinite = select(ABOVE_RANGE, BELOW_RANGE, bits >= SIGN_BIT);
  let magnitude = bits & ~SIGN_BIT;
  return select(select(0u, infinite, magnitude == INFINITY_BITS), ABOVE_RANGE | BELOW_RANGE, magnitude > INFINITY_BITS);
}

// Adds the term's kind to `special`.
fn termAt(entry: u32, word: u32, special: ptr<function, u32>) -> f32 {
  let bits = read_terms(entry, word);
  var kind = specialOf(bits);
  var term = bitcast<f32>(select(0u, bits, kind == 0u));
#if HAS_weights
  let weight = read_weights(entry, 0u);
  if ((weight & ~SIGN_BIT) == 0u) {
    // A zero weight drops an infinite term, but does not hide an invalid row.
    kind = select(0u, kind, kind == (ABOVE_RANGE | BELOW_RANGE));
  } else if (weight >= INFINITY_BITS) {
    kind = ABOVE_RANGE | BELOW_RANGE;
  }
  term *= bitcast<f32>(select(0u, weight, weight < INFINITY_BITS));
  // A positive product that underflows stays above 0, as a total of 0 would mark its part absent.
  if (weight - 1u < INFINITY_BITS && bits - 1u < INFINITY_BITS) {
    term = max(term, bitcast<f32>(SMALLEST_NORMAL_BITS));
  }
#endif
  *special |= kind;
  return term;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let span = view.spans[SLOT_terms];
  let entries = (arrayLength(&terms) - span.x - view.width) / span.y + 1u;
  let rows = select(entries / view.groups, 0u, view.empty != 0u);
  let sumRows = max(1u, (rows + FAN_IN - 1u) / FAN_IN);
  let entry = id.x / view.width;
  let word = id.x - entry * view.width;
  let row = entry / view.groups;
  let group = entry - row * view.groups;
  if (row >= sumRows) {
    return;
  }
  var special = 0u;
  var quarters = vec4f();
  @unroll for (var quarter = 0u; quarter < 4; quarter++) {
    var four = vec4f();
    @unroll for (var i = 0u; i < 4; i++) {
      let termRow = row + (4u * quarter + i) * sumRows;
      if (termRow < rows) {
        four[i] = termAt(termRow * view.groups + group, word, &special);
      }
    }
    quarters[quarter] = sumOfFour(four);
  }
  let outcomes = vec4u(bitcast<u32>(sumOfFour(quarters)), INFINITY_BITS, NEGATIVE_INFINITY_BITS, NAN_BITS);
  write_sums(entry, word, outcomes[special]);
}
