// LANES threads, the row's lanes, share a row. Each takes BLOCKS blocks of QUADS quads, or groups of four parts,
// interleaved so that neighbours touch neighbouring words. Parts past the end of the row are padding, and absent.
// Lanes less than SHUFFLED_LANES apart exchange values by subgroup shuffles, and the others through workgroup memory.
#if SHUFFLED_LANES > 1
enable subgroups;
diagnostic(off, subgroup_uniformity);
#endif
#import math/complex

#if LANES > SHUFFLED_LANES
var<workgroup> exchange: array<vec4u, THREADS>;
var<workgroup> votes: atomic<u32>;
var<workgroup> tally: u32;
#endif

// The thread's number in its workgroup.
var<private> thread: u32;

#if SHUFFLED_LANES > 1
var<workgroup> threadsNumbered: atomic<u32>;

// A subgroup need not hold threads of neighbouring local_invocation_index, so each takes a run of numbers for itself.
fn numberThread(indexInSubgroup: u32) {
  // In a shader with no barrier, SwiftShader clears workgroup memory anew for each subgroup. No report of that is known.
  // The barrier and the counter can go once every browser has the built-in subgroup_id.
  workgroupBarrier();
  let threads = subgroupAdd(1u);
  var first = 0u;
  if (subgroupElect()) {
    first = atomicAdd(&threadsNumbered, threads);
  }
  thread = subgroupMax(first) + indexInSubgroup;
}
#else
fn numberThread(indexInWorkgroup: u32) {
  thread = indexInWorkgroup;
}
#endif

fn lane() -> u32 {
  return thread & (LANES - 1u);
}

fn bitsOfPartner(own: vec4u, distance: u32) -> vec4u {
#if SHUFFLED_LANES > 1
  if (distance < SHUFFLED_LANES) {
    return subgroupShuffleXor(own, distance);
  }
#endif
#if LANES > SHUFFLED_LANES
  exchange[thread] = own;
  workgroupBarrier();
  let partners = exchange[thread ^ distance];
  workgroupBarrier();
  return partners;
#else
  return own;
#endif
}

fn fromPartner(own: vec4f, distance: u32) -> vec4f {
  return bitcast<vec4f>(bitsOfPartner(bitcast<vec4u>(own), distance));
}

#if LANES > 1
// Dawn guards a shuffle whose distance is not a constant with a branch, so these loops are unrolled.
fn sumOverLanes(own: vec4f) -> vec4f {
  var sum = own;
  @unroll(ALL_SHUFFLED) for (var round = 0u; round < LANE_ROUNDS; round++) {
    let distance = 1u << round;
    sum += fromPartner(sum, distance);
  }
  return sum;
}

fn maxOverLanes(own: vec2i) -> vec2i {
  var largest = own;
  @unroll(ALL_SHUFFLED) for (var round = 0u; round < LANE_ROUNDS; round++) {
    let distance = 1u << round;
    largest = max(largest, vec2i(bitsOfPartner(vec4u(largest.xyxy), distance).xy));
  }
  return largest;
}

// Of rescaled values. Each is below 3 in size, so the product of 64 stays in range.
fn productOverLanes(own: Scaled4) -> Scaled4 {
  var product = own;
  @unroll(ALL_SHUFFLED) for (var round = 0u; round < LANE_ROUNDS; round++) {
    let distance = 1u << round;
    let partners = Complex4(fromPartner(product.value.re, distance), fromPartner(product.value.im, distance));
    product = Scaled4(times4(product.value, partners), product.exponent + fromPartner(product.exponent, distance));
#if LANES > SHUFFLED_LANES || LANES > 64
    product = rescaled(product.value, product.exponent);
#endif
  }
  return rescaled(product.value, product.exponent);
}
#else
fn sumOverLanes(own: vec4f) -> vec4f { return own; }
fn maxOverLanes(own: vec2i) -> vec2i { return own; }
fn productOverLanes(own: Scaled4) -> Scaled4 { return own; }
#endif

// A loop that holds an exchange has to end at once for all the rows that take part in it.
fn anyRowWants(wants: bool) -> bool {
#if LANES > SHUFFLED_LANES
  if (wants && lane() == 0u) {
    atomicAdd(&votes, 1u);
  }
  workgroupBarrier();
  if (thread == 0u) {
    tally = atomicExchange(&votes, 0u);
  }
  return workgroupUniformLoad(&tally) != 0u;
#elif SHUFFLED_LANES > 1
  return subgroupAny(wants);
#else
  return wants;
#endif
}

// A slot is a part's place among the thread's own.
fn slotsOf(quad: u32) -> vec4u {
  return 4u * quad + vec4u(0u, 1u, 2u, 3u);
}

fn partsOf(quad: u32) -> vec4u {
  return slotsOf(quad) * LANES + lane();
}

// Where the quad is a constant, this spares most parts any test.
fn mayBePadding(quad: u32) -> vec4<bool> {
#if RESIDENT
  return (slotsOf(quad) + 1u) * LANES > vec4u(PARTS);
#else
  return vec4(true);
#endif
}

// In every lane. Where the quad is a constant, this lets a driver drop all work on such parts.
fn isSurelyPadding(quad: u32) -> vec4<bool> {
#if RESIDENT
  return slotsOf(quad) * LANES >= vec4u(PARTS);
#else
  return vec4(false);
#endif
}

fn isPadding(quad: u32) -> vec4<bool> {
  return isSurelyPadding(quad) | (mayBePadding(quad) & (vec4i(partsOf(quad)) >= vec4i(i32(PARTS))));
}

// Padding stands for the thread's own last part.
fn clampedSlotsOf(quad: u32) -> vec4u {
  let last = i32((PARTS - 1u - lane()) / LANES);
  return select(slotsOf(quad), vec4u(min(vec4i(slotsOf(quad)), vec4i(last))), mayBePadding(quad));
}

fn clampedPartsOf(quad: u32) -> vec4u {
  return clampedSlotsOf(quad) * LANES + lane();
}

fn minOverLanes(own: vec4f) -> f32 {
  let key = maxOverLanes(vec2i(maxOfFour(~orderKeys(bitcast<vec4i>(own))))).x;
  return bitcast<f32>(orderKeys(vec4i(~key)).x);
}
